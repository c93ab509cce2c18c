import type {KubeObject} from '../../model/object.js';

/** The variables of an assertion. */
export interface Scope {
  self: KubeObject;
  children: KubeObject[];
  inputs: KubeObject[];
}
