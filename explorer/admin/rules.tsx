import { useState } from 'react';
import type { RuleSetsQuery } from '../../client/index.js';
import { api, useAction, useRead } from '../api.js';
import { Remove, Submit } from '../parts/act.js';
import { Form, Text } from '../parts/form.js';
import { Empty, Loaded, Outcome } from '../parts/states.js';
import { mayDiscard, useUnsaved } from '../unsaved.js';
import { counted } from '../words.js';
import { checkNameIsFree, NO_VERSION } from './document-editor.js';

/** The line that an error names, with a mark under its column. */
function Excerpt({ text, error }: { text: string; error: Error | null }) {
  const [, line, column = '1'] = /line (\d+)(?:, column (\d+))?/.exec(error?.message ?? '') ?? [];
  const faulty = text.split('\n')[Number(line) - 1] as string | undefined;
  if (faulty === undefined) return null;
  const [, word, rest] = /^([\w:?]+|.?)(.*)$/.exec(faulty.slice(Number(column) - 1)) ?? [];
  return (
    <pre className="excerpt">
      <small>{line} </small>
      {faulty.slice(0, Number(column) - 1)}
      <mark>{word || ' '}</mark>
      {rest}
    </pre>
  );
}

function RuleSet({ set, onSaved }: { set?: RuleSetsQuery['ruleSets'][number]; onSaved?: () => void }) {
  const [typed, setTyped] = useState<{ name?: string; swrl?: string; version?: string }>({});
  const { name = set?.name ?? '', swrl = set?.swrl ?? '', version = set?.version ?? NO_VERSION } = typed;
  const [sent, setSent] = useState('');
  useUnsaved(swrl !== (set?.swrl ?? ''));
  const saving = useAction(async () => {
    setSent(swrl);
    // To the server, an empty set is one to remove.
    if (swrl.trim() === '')
      throw new Error(`There are no rules in it.${set ? ' To remove the set, press Remove.' : ''}`);
    checkNameIsFree(
      'set',
      name,
      set?.name,
      (await api.ruleSets()).ruleSets.map((other) => other.name),
    );
    const result = await api.setRules({ name, swrl, version });
    // The next edit is based on what was saved now.
    setTyped((later) => ({ ...later, version: undefined }));
    return result;
  });
  const advice = set?.rules.filter(({ isAdvice }) => isAdvice).length ?? 0;
  const doubts = set?.rules.filter(({ unknownNames }) => unknownNames.length > 0) ?? [];
  if (set && set.swrl === null)
    return <Empty>{counted(set.rules.length, 'rule')} came in RDF files, and go with their source.</Empty>;
  return (
    <Form className="form rule-set" onSubmit={() => void saving.run().then((worked) => worked && onSaved?.())}>
      {set ? (
        <h3>{set.name}</h3>
      ) : (
        <Text
          label="Name of the new set"
          required
          autoFocus
          value={name}
          onChange={(text = '') => setTyped({ ...typed, name: text })}
        />
      )}
      <textarea
        aria-label={set ? `Rules of ${set.name}` : 'New rules'}
        aria-invalid={saving.error !== null}
        spellCheck={false}
        required
        rows={Math.max(3, swrl.split('\n').length)}
        value={swrl}
        onChange={({ target }) => setTyped({ ...typed, swrl: target.value, version })}
        placeholder="Person(?u) ^ profile(?u, family) -> minSeats(?u, 4)"
      />
      <Excerpt text={sent} error={saving.error} />
      <Outcome of={saving}>
        {({ setRules: { added, removed } }) =>
          advice === set?.rules.length
            ? 'Saved.'
            : `Saved: ${counted(added, 'conclusion')} drawn, and ${removed} taken back.`
        }
      </Outcome>
      {advice > 0 && (
        <p className="quiet">
          Rules that weigh items whenever a list is ranked, and so store no conclusions: {advice}.
        </p>
      )}
      {doubts.map(({ name: rule, unknownNames }) => (
        <p key={rule} className="notice">
          {' '}
          In “{rule}”, nothing has {unknownNames.join(' or ')} yet.
        </p>
      ))}
      <div className="buttons">
        <Submit aria-label={set ? `Save ${set.name}` : 'Save the new set'} isPending={saving.isPending}>
          Save
        </Submit>
        {!set && (
          <button type="button" onClick={() => (!swrl || mayDiscard()) && onSaved?.()}>
            Cancel
          </button>
        )}
        {set && (
          <Remove
            name={set.name}
            question={`Remove the rules “${set.name}” and their conclusions?`}
            does={() => api.setRules({ name: set.name, swrl: '', version })}
          />
        )}
      </div>
    </Form>
  );
}

export function Rules() {
  const [isAdding, setAdding] = useState(false);
  return (
    <section className="panel">
      <header>
        <h2>Rules</h2>
        <button disabled={isAdding} onClick={() => setAdding(true)}>
          Add a set
        </button>
      </header>
      <p className="quiet">SWRL, in its written form. A set with a fault is refused whole.</p>
      {isAdding && <RuleSet onSaved={() => setAdding(false)} />}
      <Loaded query={useRead('ruleSets', {})}>
        {({ ruleSets }) =>
          ruleSets.length > 0
            ? ruleSets.map((set) => <RuleSet key={set.name} set={set} />)
            : !isAdding && <Empty>There are no rules.</Empty>
        }
      </Loaded>
    </section>
  );
}
