import type { Arm, ExperimentQuery, Verdict } from '../../client/index.js';
import { useRead } from '../api.js';
import { BarChart, IntervalChart } from '../parts/charts.js';
import { Choice, Text } from '../parts/form.js';
import { Empty, Loaded } from '../parts/states.js';
import { Table } from '../parts/table.js';
import { go, usePlace } from '../place.js';
import { KINDS, percent, signed } from '../words.js';

const ARMS: Record<Arm, string> = { PERSONAL: 'Recommended', HOLDOUT: 'Popular (held out)', ANONYMOUS: 'Anonymous' };
const VERDICTS: Record<Verdict, string> = {
  BETTER: 'Better',
  WORSE: 'Worse',
  NO_DIFFERENCE: 'No difference to speak of',
  TOO_EARLY: 'Too early to tell',
};
const AS_SHARE = { scale: 100, unit: ' points', shown: (share: number) => percent(share, 1) };
const MEASURES = [
  { key: 'clickRate', title: 'Clicked', ...AS_SHARE },
  { key: 'purchaseRate', title: 'Bought', ...AS_SHARE },
  { key: 'revenuePerUser', title: 'Revenue a user', scale: 1, unit: '', shown: (amount: number) => amount.toFixed(2) },
] as const;

type Report = ExperimentQuery['experiment'];

const dayIn = (time: string) => new Date(time).toLocaleDateString('en', { dateStyle: 'medium', timeZone: 'UTC' });

const phaseInWords = ({ number, from, until }: Report['phase']) =>
  `${number}: ${until ? `${dayIn(from)} to ${dayIn(until)}` : `since ${dayIn(from)}`}`;

function Phases({ phase, phases }: Report) {
  return phases.length > 1 ? (
    <div className="toolbar">
      <Choice
        label="Phase"
        value={String(phase.number)}
        choices={Object.fromEntries(phases.map((one) => [one.number, phaseInWords(one)]))}
        onChange={(number) => go({ phase: number })}
      />
    </div>
  ) : (
    <p className="quiet">Phase {phaseInWords(phase)}. A change of variants or shares starts the next.</p>
  );
}

function Results({ control, variants, reasons, mismatch, notes }: Report) {
  if (variants.every(({ users }) => users === 0))
    return <Empty>No user was served one of its lists with its id on these days.</Empty>;
  const isControlled = variants.some(({ name, users }) => name === control && users > 0);
  const rivals = variants.filter(({ name, users }) => isControlled && name !== control && users > 0);
  const charted = MEASURES.filter(({ key }) => rivals.some((rival) => typeof rival[key].low === 'number'));
  const waits = rivals.flatMap(({ name, ...rival }) =>
    MEASURES.flatMap(({ key, title }) => (rival[key].missing ? [[name, title, rival[key].missing]] : [])),
  );
  return (
    <>
      {mismatch && (
        <p role="alert" className="notice">
          {mismatch}
        </p>
      )}
      <Table
        name="Variants"
        header={['Variant', 'Users', ...MEASURES.map(({ title }) => title)]}
        rows={variants.map((variant) => [
          <>
            {variant.name} {variant.name === control && <small>the control</small>}
          </>,
          variant.users.toLocaleString('en'),
          ...MEASURES.map(({ key, shown }) => (variant.users > 0 ? shown(variant[key].value) : '–')),
        ])}
      />
      {notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
      {charted.length > 0 && (
        <p className="quiet">
          These count all that people did from their first list on. Each line shows where the true difference from{' '}
          {control} lies, however often you look. One that crosses the mark at zero may be chance.
        </p>
      )}
      <div className="charts">
        {charted.map(({ key, title, scale, unit }) => (
          <IntervalChart
            key={key}
            title={title}
            intervals={rivals
              .filter((rival) => typeof rival[key].low === 'number')
              .map(({ name, [key]: measure }) => {
                const [low, middle, high] = [measure.low, measure.difference, measure.high].map(
                  (value) => scale * (value ?? 0),
                );
                const tone = measure.verdict ?? 'TOO_EARLY';
                return {
                  name,
                  low,
                  middle,
                  high,
                  tone,
                  words: `${VERDICTS[tone]}: ${signed(middle)}${unit} (${signed(low)} to ${signed(high)})`,
                };
              })}
          />
        ))}
        {reasons.length > 0 && (
          <BarChart
            title="Clicks, by the first reason"
            shown={AS_SHARE.shown}
            bars={reasons.map(({ kind, clickRate }) => ({ name: KINDS[kind], value: clickRate }))}
          />
        )}
      </div>
      {waits.length > 0 && (
        <>
          <h3>Too early to tell</h3>
          <Table name="Too early to tell" header={['Variant', 'Measure', 'What is missing']} rows={waits} />
        </>
      )}
      <h3>From the lists themselves</h3>
      <Table
        name="From the lists themselves"
        header={['Variant', 'Lists', 'Clicks', 'Purchases', 'Revenue']}
        rows={variants.map(({ name, lists, cited }) => [
          name,
          ...[lists, cited.clicks, cited.purchases].map((count) => count.toLocaleString('en')),
          cited.revenue.toFixed(2),
        ])}
      />
    </>
  );
}

function Experiment({ names, usual }: { names: readonly string[]; usual: string }) {
  const { scenario: asked = '', from, until, phase } = usePlace();
  const scenario = names.includes(asked) ? asked : usual;
  return (
    <>
      <div className="toolbar">
        <Choice
          label="Scenario"
          value={scenario}
          choices={Object.fromEntries(names.map((name) => [name, name]))}
          onChange={(name) => go({ scenario: name, phase: undefined })}
        />
        <Text
          label="First served from"
          type="date"
          value={from}
          onChange={(day) => go({ from: day }, { replaces: true })}
        />
        <Text label="Until" type="date" value={until} onChange={(day) => go({ until: day }, { replaces: true })} />
      </div>
      <Loaded query={useRead('experiment', { scenario, from, until, phase: phase ? Number(phase) : undefined })}>
        {({ experiment }) => (
          <>
            <Phases {...experiment} />
            <Results {...experiment} />
          </>
        )}
      </Loaded>
    </>
  );
}

export function Experiments() {
  return (
    <>
      <section className="panel">
        <h2>Do recommendations pay?</h2>
        <Loaded query={useRead('scenarios', {})}>
          {({ scenarios }) => {
            const running =
              scenarios.find(({ holdout, document }) => holdout > 0 || 'variants' in Object(document)) ??
              scenarios.at(0);
            return running ? (
              <Experiment names={scenarios.map(({ name }) => name)} usual={running.name} />
            ) : (
              <Empty>Add a scenario with variants or a holdout first.</Empty>
            );
          }}
        </Loaded>
      </section>
      <section className="panel">
        <h2>Totals over all time</h2>
        <Loaded query={useRead('report', {})}>
          {({ report }) =>
            report.length === 0 ? (
              <Empty>No list has been served with its id.</Empty>
            ) : (
              <Table
                name="Report"
                header={['Scenario', 'Group', 'Lists', 'Clicks', 'Purchases', 'People who responded']}
                rows={report.map(({ scenario, arm, lists, clicks, purchases, users }) => [
                  scenario ?? <small>none</small>,
                  ARMS[arm],
                  ...[lists, clicks, purchases, users].map((count) => count.toLocaleString('en')),
                ])}
              />
            )
          }
        </Loaded>
      </section>
    </>
  );
}
