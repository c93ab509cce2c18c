import {access, constants, mkdir, writeFile} from 'node:fs/promises';
import {Document, isCollection, isMap, visit} from 'yaml';
import {whyUnwritable} from '../../../files/unwritable.js';
import type {Plan} from '../../../model/plan.js';
import {printable} from '../../../model/printable.js';
import type {Finding} from '../../../model/report.js';
import {UserError} from '../../../model/user-error.js';

/** Call it before the run, so that a bad path costs no trials. */
export async function makePlanFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, {recursive: true});
    await access(folder, constants.W_OK);
  } catch (error) {
    const isFile = (error as NodeJS.ErrnoException).code === 'EEXIST';
    throw new UserError(
      `Cannot save plans in ${folder}: ${isFile ? 'it is a file' : whyUnwritable(error)}. Give --save-plans another folder.`,
    );
  }
}

/** A file is named for its plan's content, so one that is there already is the same plan, or the user's edit of it. It stays. */
export async function savePlans(findings: Finding[]): Promise<void> {
  for (const {plan, planFile} of findings) {
    if (!plan || planFile === undefined) continue;
    const found = findings.filter((each) => each.planFile === planFile);
    const comment = found
      .map(({rule, object}) => ` Found ${rule} on ${printable(`${object.kind} ${object.name}`)}.`)
      .join('\n');
    await writeFile(planFile, planToYaml(plan, comment), {flag: 'wx'}).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'EEXIST') return;
      throw new UserError(`Cannot write ${planFile}: ${whyUnwritable(error)}. Give --save-plans another folder.`);
    });
  }
}

/** One line for each step. */
export function planToYaml(plan: Plan, comment?: string): string {
  const document = new Document(plan, {aliasDuplicateObjects: false, compat: 'yaml-1.1'});
  document.commentBefore = comment ?? null;
  visit(document, {
    Pair(_, {value}, parents) {
      const isStep = parents.filter(isMap).length > 1;
      if (isStep && isCollection(value)) value.flow = true;
    },
  });
  return document.toString({flowCollectionPadding: false, lineWidth: 0});
}
