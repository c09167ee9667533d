import type { HoldReason, ImportFileMutation, PreviewQuery } from '../../../client/index.js';
import { Check } from '../../parts/form.js';
import { Notes } from '../../parts/states.js';
import { Table } from '../../parts/table.js';
import { counted } from '../../words.js';

const listed = (counts: [count: number, noun: string][]) =>
  new Intl.ListFormat('en').format(counts.flatMap(([count, noun]) => (count > 0 ? counted(count, noun) : [])));

const REASONS: Record<HoldReason, string> = {
  UNPUBLISHED: 'a draft or unpublished',
  WITHDRAWN: 'withdrawn',
  EXPIRED: 'expired',
  SCHEDULED: 'not yet published',
};

interface Holding {
  /** Undefined where the admin has not chosen. */
  readonly holdsBack: (property: string) => boolean | undefined;
  readonly onHold: (property: string, holdsBack: boolean) => void;
}

/** What an import would do. */
export function Plan({ preview, holdsBack, onHold }: PreviewQuery & Holding) {
  const { counts, notes, changes, removed, heldBack, released, publicProperties, unpublishedProperties } = preview;
  const [header, ...rows] = preview.sample;
  const gains = listed([
    [changes.newItems, 'new item'],
    [changes.newUsers, 'new user'],
  ]);
  const effects = [
    gains && `It adds ${gains}.`,
    changes.knownItems > 0 && `It updates ${counted(changes.knownItems, 'item')} that you have.`,
    changes.strayEvents > 0 &&
      `Events on things that are not in the catalogue, which will not be offered: ${changes.strayEvents.toLocaleString('en')}.`,
    removed > 0 && `It removes ${counted(removed, 'older statement')}.`,
    publicProperties.length > 0 && `Users and the public will be able to read: ${publicProperties.join(', ')}.`,
    unpublishedProperties.length > 0 && `Only the admin will be able to read: ${unpublishedProperties.join(', ')}.`,
  ].filter((words) => typeof words === 'string' && words !== '');
  return (
    <>
      <h3>
        It would be read as{' '}
        {listed([
          [counts.rows, 'row'],
          [counts.events, 'event'],
          [counts.facts, 'fact'],
        ]) || 'no statements'}
      </h3>
      {effects.length > 0 && (
        <ul className="bullets" aria-label="What will change">
          {effects.map((words, n) => (
            <li key={n}>{words}</li>
          ))}
        </ul>
      )}
      {released > 0 && (
        <p className="notice">This puts {counted(released, 'item')} on offer that had been held back.</p>
      )}
      {heldBack.length > 0 && (
        <fieldset>
          <legend>Neither offered nor readable</legend>
          {heldBack.map(({ property, reason, count, isOverruled }) => (
            <div key={`${property} ${reason}`}>
              <Check
                label={`Hold back ${counted(count, 'item')} that “${property}” marks as ${REASONS[reason]}`}
                value={holdsBack(property) ?? !isOverruled}
                onChange={(holds = false) => onHold(property, holds)}
              />
            </div>
          ))}
        </fieldset>
      )}
      <Notes name="Notes" notes={notes} />
      {header && <Table name="Preview" header={header} rows={rows} />}
    </>
  );
}

export function Summary({
  importFile: { addedFacts, addedFeedback, removed, skipped, skipReasons, notes },
}: ImportFileMutation) {
  const added = listed([
    [addedFacts, 'fact'],
    [addedFeedback, 'event'],
  ]);
  return (
    <>
      <p role="status" className={added && skipped === 0 ? 'done' : 'notice'}>
        {added ? `Added ${added}.` : 'It added no facts and no events.'}
        {removed > 0 && ` Removed ${counted(removed, 'older statement')}.`}
        {skipped > 0 && ` Skipped ${skipped.toLocaleString('en')}.`}
      </p>
      <Notes name="Notes" notes={notes} />
      <Notes name="Skipped rows" notes={skipReasons} />
    </>
  );
}
