import { useEffect, useState } from 'react';
import { useAction } from '../api.js';
import { Act, Drop } from '../parts/act.js';
import { SearchToAdd } from '../parts/search.js';
import { Failure } from '../parts/states.js';
import { linkTo, usePlace } from '../place.js';
import { counted, ACTIONS, hintFor, signed } from '../words.js';
import type { Interest, Opinion, Person } from './person.js';

const SETTLING_MS = 250;

export const actionOf = ({ kind, value }: Omit<Opinion, 'item'>): string =>
  ACTIONS[kind] + (kind === 'RATING' ? ` ${value}` : '');

/** It shows the hand's value until that is written or has failed, and then the stored one again. */
function Slider({ interest, hint, person }: { interest: Interest; hint?: string; person: Person }) {
  const { topic, context, origin, restsOn = [] } = interest;
  const [moved, setMoved] = useState<number>();
  const [isHeld, setHeld] = useState(false);
  const { run, error, isPending } = useAction((weight: number) => person.weigh(interest, weight));
  useEffect(() => {
    if (moved === undefined || isHeld || isPending) return;
    const write = () => void run(moved).then(() => setMoved((latest) => (latest === moved ? undefined : latest)));
    const timer = setTimeout(write, SETTLING_MS);
    return () => clearTimeout(timer);
  }, [moved, isHeld, isPending]);
  const weight = moved ?? interest.weight;
  const notes = [hint, context].filter(Boolean);
  const name = [topic.label, ...notes].join(', ');
  return (
    <li className="interest" aria-busy={moved !== undefined}>
      <span title={restsOn.length > 0 ? `From ${restsOn.map(({ label }) => label).join(', ')}` : undefined}>
        {topic.label} <small>{[...notes, ...(origin === 'STATED' ? [] : [origin.toLowerCase()])].join(', ')}</small>
      </span>
      <output>{signed(weight)}</output>
      <input
        type="range"
        min={-1}
        max={1}
        step={0.05}
        aria-label={`Interest in ${name}`}
        value={weight}
        onChange={({ target }) => setMoved(target.valueAsNumber)}
        onPointerDown={() => setHeld(true)}
        onPointerUp={() => setHeld(false)}
        onPointerCancel={() => setHeld(false)}
        onBlur={() => setHeld(false)}
      />
      {origin === 'STATED' && <Drop name={`Remove the interest in ${name}`} does={() => person.weigh(interest)} />}
      <Failure error={error} />
    </li>
  );
}

/** It stands wherever the effect shows. */
export const Rejected = ({ person }: { person: Person }) =>
  person.rejected.length > 0 && (
    <div className="notice buttons" role="group" aria-label="Rejected reasons">
      Not because of:
      {person.rejected.map((reason) => (
        <Act
          key={reason.id}
          className="chip"
          aria-label={`Allow ${reason.label} again`}
          does={() => person.restore(reason)}
        >
          {reason.label} ×
        </Act>
      ))}
    </div>
  );

/** What is known of whoever asks, each part with a way to change it. */
export function Profile({ person }: { person: Person }) {
  const place = usePlace();
  const { opinions, events, interests } = person;
  const [items, topics] = [opinions.map(({ item }) => item), interests.map(({ topic }) => topic)];
  return (
    <>
      <section aria-label="Feedback">
        <h2>Feedback</h2>
        <SearchToAdd label="Add a like" among="items" add={(item) => person.judge(item, 'LIKE')} />
        <ul className="rows">
          {opinions.map(({ item, ...feedback }) => (
            <li key={item.id}>
              <span>
                {item.label} <small>{[hintFor(item, items), actionOf(feedback)].filter(Boolean).join(', ')}</small>
              </span>
              <Drop name={`Forget ${item.label}`} does={() => person.judge(item)} />
            </li>
          ))}
        </ul>
        {events > 0 && <a href={linkTo({ ...place, history: 'all' })}>Whole history, {counted(events, 'event')}</a>}
      </section>
      <section aria-label="Interests">
        <h2>Interests</h2>
        <SearchToAdd label="Add an interest" among="interests" add={(topic) => person.weigh({ topic }, 1)} />
        <ul className="rows">
          {/* By name alone, so that a slider does not move away from under the hand. */}
          {interests
            .toSorted((a, b) => a.topic.label.localeCompare(b.topic.label) || a.topic.id.localeCompare(b.topic.id))
            .map((interest) => (
              <Slider
                key={`${interest.topic.id} ${interest.context ?? ''}`}
                interest={interest}
                hint={hintFor(interest.topic, topics)}
                person={person}
              />
            ))}
        </ul>
      </section>
    </>
  );
}
