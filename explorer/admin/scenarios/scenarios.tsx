import { useState } from 'react';
import type { ScenarioInput } from '../../../client/index.js';
import { api, useRead } from '../../api.js';
import { Remove } from '../../parts/act.js';
import { Empty, Loaded } from '../../parts/states.js';
import { Table } from '../../parts/table.js';
import { go, linkTo, usePlace } from '../../place.js';
import { counted, percent, STRATEGIES } from '../../words.js';
import { checkNameIsFree, DocumentEditor, NO_VERSION } from '../document-editor.js';
import { ROWS, ScenarioForm } from './form.js';
import { Preview } from './preview.js';

async function save(scenario: ScenarioInput, from?: string) {
  checkNameIsFree(
    'scenario',
    scenario.name,
    from,
    (await api.scenarios()).scenarios.map(({ name }) => name),
  );
  const fresh = { ...scenario, version: NO_VERSION };
  if (from === scenario.name) return api.setScenario({ scenario });
  if (from === undefined) return api.setScenario({ scenario: fresh });
  const question = `Rename ${from} to ${scenario.name}? Requests that name the old one will fail, and its experiment starts anew.`;
  return confirm(question) && api.renameScenario({ from, version: scenario.version, scenario: fresh });
}

function summaryOf({ row, arguments: saved, pins, boosts, caps, variants, holdout }: ScenarioInput): string {
  const counts = Object.entries({ pin: pins, boost: boosts, cap: caps, variant: variants }).map(
    ([noun, all]) => [noun, [all ?? []].flat().length] as const,
  );
  return [
    saved?.strategy ? STRATEGIES[saved.strategy] : ROWS[row ?? ''],
    ...counts.flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : [])),
    ...(holdout ? [`${percent(holdout)} held out`] : []),
  ].join(' · ');
}

function Editor({ name, stored, onClose }: { name?: string; stored: ScenarioInput; onClose: () => void }) {
  return (
    <DocumentEditor
      title={name ? `Scenario ${name}` : 'A new scenario'}
      stored={stored}
      save={(scenario) => save(scenario, name)}
      onClose={onClose}
      form={(scenario, change) => <ScenarioForm scenario={scenario} change={change} />}
      beside={(scenario) => <Preview scenario={scenario} />}
    />
  );
}

export function Scenarios() {
  const place = usePlace();
  const [isAdding, setAdding] = useState(false);
  const query = useRead('scenarios', {});
  if (isAdding) return <Editor stored={{ name: '', arguments: { first: 6 } }} onClose={() => setAdding(false)} />;
  return (
    <Loaded query={query}>
      {({ scenarios }) => {
        const edited = scenarios.find(({ name }) => name === place.scenario);
        if (edited)
          return (
            <Editor
              key={edited.name}
              name={edited.name}
              stored={edited.document as ScenarioInput}
              onClose={() => go({ scenario: undefined })}
            />
          );
        return (
          <section className="panel">
            <header>
              <h2>Scenarios</h2>
              <button onClick={() => setAdding(true)}>Add a scenario</button>
            </header>
            <p className="quiet">What one place in your frontend shows. The frontend asks for it by name.</p>
            {scenarios.length === 0 ? (
              <Empty>There are no scenarios.</Empty>
            ) : (
              <Table
                name="Scenarios"
                header={['Name', 'Shows', '']}
                rows={scenarios.map(({ name, document, version }) => [
                  <a href={linkTo({ ...place, scenario: name })}>{name}</a>,
                  summaryOf(document as ScenarioInput),
                  <div className="buttons">
                    <Remove
                      name={name}
                      question={`Remove ${name}? Requests that name it will fail.`}
                      does={() => api.removeScenario({ name, version })}
                    />
                  </div>,
                ])}
              />
            )}
          </section>
        );
      }}
    </Loaded>
  );
}
