import type {Rule} from '../rule.js';
import {refAt, showRequest} from '../writes/attempt.js';

const INVALID = new Set([400, 422]);

/** A generated value that the CRD accepts gives a child that the server refuses. */
export const invalidChild: Rule = {
  id: 'invalid-child',
  severity: 'warning',
  needs: ['trials'],
  explanation: {
    summary: 'A value that the CRD accepts gives a child that the server refuses.',
    meaning:
      'The tool generated a value, the server accepted it on the target, and then refused a child as invalid (400 or 422). The value is dropped, and nothing else that it led to is a finding. For your own sample or `--vary`, the finding is `write-stuck`.',
    causes: [
      "The CRD's schema is looser than that of the child's field.",
      'Two fields must agree, and nothing checks that they do.',
    ],
    fix: 'Reject the value in the CRD, with an enum, a pattern or a validation rule, or in a webhook.',
  },
  observe: (_store, writes) => ({
    *onValueDropped(tree) {
      for (const {last, evidence} of writes.refusedIn(tree)) {
        const {write, client, member} = last;
        if (!INVALID.has(write.code) || (member && member.role !== 'child')) continue;
        yield {
          tree,
          object: refAt(write, member),
          key: tree.steps.join(),
          message: `the server accepted "${tree.steps[0]}", and then refused ${client.name}'s ${showRequest(write)} of this child`,
          details: write.rejection ? [write.rejection.message] : undefined,
          advice:
            'The value was generated, and was not used again. Reject it in the CRD or a webhook, so that users get the error when they apply it.',
          evidence,
        };
      }
    },
  }),
};
