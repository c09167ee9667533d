import { quoted } from '../../common/errors.js';
import type { ColumnMapping } from '../../knowledge/definitions/mapping.js';
import type { Settings } from '../../knowledge/definitions/settings/settings.js';
import { usualRole } from '../../knowledge/index/features/roles.js';
import { isUsuallyPublic, publicationKey } from '../../knowledge/index/privacy/publication.js';
import { foldedName, plainIri } from '../../knowledge/rdf/ids.js';
import type { Term } from '../../knowledge/rdf/term.js';
import { usualSpelling } from '../../knowledge/rdf/vocabulary.js';

interface StagedColumn {
  readonly name: string;
  readonly predicate: Term;
  readonly column: ColumnMapping;
  /** In the source's last mapping. */
  readonly earlier?: ColumnMapping;
}

export function stagePublication(staged: Settings, present: Settings, property: Term, isPublic: boolean): void {
  const key = publicationKey(present, publicationKey(staged, property));
  staged.set({ section: 'published', key, value: String(isPublic) });
}

/**
 * Stages what a column's mapping says of its property, and tells what it could not. Only what was changed in the
 * mapping is set, so that a nightly import does not undo `updateSettings`.
 */
export function stageColumn(
  staged: Settings,
  present: Settings,
  { name, predicate, column, earlier }: StagedColumn,
): string[] {
  const { role, published } = column;
  const key = foldedName(name);
  const usual = usualSpelling(predicate);
  const known = (staged.section('column').get(key) ?? present.section('column').get(key))?.split(' ') ?? [];
  if (column.type !== 'ignore')
    staged.set({ section: 'column', key, value: [...new Set([...known, predicate])].sort().join(' ') });
  if (published !== undefined && published !== earlier?.published) stagePublication(staged, present, usual, published);
  // What opened a column goes with it.
  if (column.type === 'ignore' && earlier?.published && earlier.type !== 'ignore' && !isUsuallyPublic(usual))
    stagePublication(staged, present, usual, false);

  const unsaid = earlier?.role ? [earlier.role] : [usualRole(plainIri('property', name)), usualRole(usual)];
  if (!role || unsaid.includes(role)) return [];
  // No file makes a private property public, but for the mapping that made it private.
  const leavesPrivate = present.roleOf(usual) === 'PRIVATE' && role !== 'PRIVATE';
  if (leavesPrivate && earlier?.role !== 'PRIVATE')
    return [`${quoted(name)} stays PRIVATE, as the settings have it; updateSettings gives it another role`];
  // A new use is no wish to show it.
  if (leavesPrivate && !published) stagePublication(staged, present, usual, false);
  staged.set({ section: 'role', key: usual, value: role });
  return [];
}
