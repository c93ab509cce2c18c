/** Ends a trial with no verdict. The base class is for a trial that has nothing to act on. */
export class Skipped extends Error {
  /** There was something to test, and it went untested. The scenario needs another trial to pass. */
  readonly unmet?: boolean;
  /** Nothing that happened in it is held against the controller. */
  readonly excused?: boolean;
}

export class OutOfTime extends Skipped {
  override readonly unmet = true;

  constructor() {
    super('the budget ran out');
  }
}

/** The controller is waiting for the application that it manages. `evidence` quotes what shows that. */
export class WaitsForApplication extends Skipped {
  override readonly unmet = true;
  override readonly excused = true;

  constructor(readonly evidence: string) {
    super('the controller was waiting for its application');
  }
}

/** The controller has stopped reacting to every object, so its silence says nothing about this one. */
export class ControllerHung extends Skipped {
  override readonly unmet = true;
  override readonly excused = true;

  constructor() {
    super('the controller had stopped reacting to anything');
  }
}

/** The controller crashed, on this trial's object or another's. The crash is the finding. */
export class ControllerCrashed extends Skipped {
  override readonly excused = true;

  constructor() {
    super('the controller crashed');
  }
}

/** A value that the tool made up gives a child that the server refuses. */
export class InvalidValue extends Skipped {
  override readonly unmet = true;
  override readonly excused = true;

  constructor() {
    super('its made-up value is not usable');
  }
}

/** The tap refused a write to an object of the user's, which the controller may have needed for this trial. */
export class WriteRefused extends Skipped {
  override readonly unmet = true;
  override readonly excused = true;

  constructor() {
    super("the controller was kept from changing an object that is not the run's");
  }
}

/** The controller's status says that it won't make an update that the tool made up. */
export class UpdateDeclined extends Skipped {
  override readonly unmet = true;

  constructor(readonly evidence: string) {
    super('the controller declined the update');
  }
}
