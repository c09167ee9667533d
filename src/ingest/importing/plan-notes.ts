import { inTerminal, remark, type Remark } from '../../common/remarks.js';
import { HOLD_REASONS, type HeldBack, type ImportPlan } from '../../knowledge/definitions/import.js';
import { option } from '../../knowledge/definitions/remedies.js';

const MOST_NAMED = 30;

const listed = (names: readonly string[]) =>
  names.slice(0, MOST_NAMED).join(', ') + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '');

const countsOf = (groups: readonly HeldBack[]) =>
  groups.map(({ count, property, reason }) => `${count.toLocaleString('en')} by ${property} (${HOLD_REASONS[reason]})`);

/** What a plan opens and holds back, in words. */
export function notesOnAccess({
  publicProperties,
  unpublishedProperties,
  ignoredAttributes,
  heldBack,
  released,
}: ImportPlan): Remark[] {
  const note = (start: string, names: readonly string[], advice: Remark | string = '') =>
    names.length > 0 ? [remark`${start}: ${listed(names)}.${advice}`] : [];
  return [
    ...note('Users and the public can read', publicProperties),
    ...note('Only the admin can read', unpublishedProperties, inTerminal(' To open one, run: semrec publish NAME')),
    ...note('These facts of users count in no score', ignoredAttributes, ' The setting `attributes` changes that.'),
    ...note(
      'Items that are held back, and so neither offered nor readable',
      countsOf(heldBack.filter(({ isOverruled }) => !isOverruled)),
      inTerminal(remark` To offer them, add ${option('offerDespite')} NAME`),
    ),
    ...note(
      'Items that were held back, and that this import puts on offer',
      released > 0 ? [released.toLocaleString('en')] : [],
    ),
    ...note('Items that you have chosen not to hold back', countsOf(heldBack.filter(({ isOverruled }) => isOverruled))),
  ];
}
