import {nameOf} from '../../../model/object.js';
import {UserError} from '../../../model/user-error.js';
import type {Manifest} from '../subject/subject.js';

/** Someone else created a singleton between two of the run's copies. */
export class NameTaken extends UserError {
  constructor({object}: Manifest) {
    super(
      `${nameOf(object)} works only under that name, and someone else has created it during the run. It was left alone. If the controller creates it by itself, turn that off; otherwise use --sandbox.`,
    );
  }
}
