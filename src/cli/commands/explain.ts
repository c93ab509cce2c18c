import {Args} from '@oclif/core';
import {drawRule, drawRules} from '../explain/draw.js';
import {explain, EXPLAINED} from '../explain/explain.js';
import {styleOf} from '../../report/style.js';
import {BaseCommand} from './base.js';

export default class Explain extends BaseCommand {
  static override summary = 'Say what a rule means, its usual causes and how to fix it.';

  static override usage = 'reconcile explain [RULE]';

  static override examples = ['kubectl reconcile explain', 'kubectl reconcile explain path-dependent'];

  static override args = {rule: Args.string({description: 'The name in a finding. Leave it out to list the rules.'})};

  async run(): Promise<void> {
    const {rule} = (await this.parse(Explain)).args;
    const style = styleOf(process.stdout);
    process.stdout.write(`${rule === undefined ? drawRules(EXPLAINED, style) : drawRule(explain(rule), style)}\n`);
  }
}
