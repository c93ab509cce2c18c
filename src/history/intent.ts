/** A field, and everything under it, on the objects of one kind or of all. `[*]` stands for any list item. */
export interface FieldRule {
  kind?: string;
  name?: string;
  path: string;
}

/** What a controller means to do, where that would otherwise look like a fault. */
export interface Intent {
  /** Left out of every comparison. */
  ignore?: FieldRule[];
  /** Fields of a target that apply only when it is created. */
  creationOnly?: FieldRule[];
  /** Fields of children whose edits must be undone. */
  enforced?: FieldRule[];
  /** Kinds that may outlive the spec, or the parent, that asked for them. */
  retained?: string[];
  /** The condition that says that the target is healthy, where that is not `Ready`. */
  readyCondition?: string;
}
