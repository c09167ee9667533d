import type { EvaluateMutation, Split, Strategy, TrainingQuery } from '../../client/index.js';
import { api, useRead } from '../api.js';
import { Act, Submit } from '../parts/act.js';
import { BarChart } from '../parts/charts.js';
import { Choice } from '../parts/form.js';
import { Failure, Loaded } from '../parts/states.js';
import { go, usePlace } from '../place.js';
import { counted, dateTime, inWords, KINDS, percent, STRATEGIES } from '../words.js';

const SPLITS: Record<Split, string> = {
  RANDOM: 'A random fifth',
  TIME: 'The newest fifth',
  REPLAY: 'The newest fifth, replayed live',
  NEW_USER: 'Most of some users',
  NEW_ITEM: 'All of some items',
  NEXT_ITEM: 'The last item of some users',
  BASKET: 'The last order of some users',
  CART: 'One item of an order',
  GIVEN: 'All but five of some users',
};
const MEASURES = {
  ndcg: 'NDCG',
  recall: 'Recall',
  precision: 'Precision',
  coverage: 'Coverage',
  novelty: 'Novelty',
  diversity: 'Diversity',
  serendipity: 'Serendipity',
};

function Status({ training: { state, stage, done, error, changesSince, model } }: TrainingQuery) {
  return (
    <>
      {state === 'RUNNING' && (
        <label className="field">
          <span>{stage}</span>
          <progress value={done ?? undefined} />
        </label>
      )}
      {error && (
        <p role="alert" className="error">
          {error}
        </p>
      )}
      <p role="status">
        {model
          ? `Trained on ${dateTime(model.trainedAt)}, in ${model.seconds.toFixed(1)} s: ${counted(model.links, 'link')} between items. There have been ${counted(changesSince, 'change')} since.`
          : 'There is no model yet. Ranking works without one.'}
        {model &&
          !model.hasBlend &&
          ' There is too little feedback to weigh the kinds of path, so the usual weights apply.'}
      </p>
      {model?.hasBlend && (
        <div className="charts">
          <BarChart
            title="Share of the scores, by kind of path"
            shown={percent}
            bars={model.kinds.map(({ kind, share }) => ({ name: KINDS[kind], value: share }))}
          />
          {model.predicates.length > 0 && (
            <BarChart
              title="Among facts"
              shown={percent}
              bars={model.predicates.slice(0, 8).map(({ predicate, share }) => ({
                name: inWords(predicate.split(/[/#:]/).at(-1) ?? ''),
                value: share,
              }))}
            />
          )}
        </div>
      )}
    </>
  );
}

function Charts({ evaluate: { users, results: all, errors } }: EvaluateMutation) {
  const results = all.filter(({ coverage }) => coverage > 0);
  const idle = all.filter(({ coverage }) => coverage === 0).map(({ strategy }) => STRATEGIES[strategy]);
  const fixed = (value: number) => value.toFixed(3);
  return (
    <>
      <p className="quiet">
        The top ten in {counted(users, 'list')}. Higher is better, but for errors. The yardsticks are grey.
        {idle.length > 0 && ` These had nothing to go on: ${idle.join(', ')}.`}
      </p>
      <div className="charts">
        {(Object.keys(MEASURES) as (keyof typeof MEASURES)[]).map((measure) => (
          <BarChart
            key={measure}
            title={MEASURES[measure]}
            shown={fixed}
            bars={results.map((result) => ({
              name: STRATEGIES[result.strategy],
              value: result[measure],
              isYardstick: result.strategy === 'POPULAR',
            }))}
          />
        ))}
        {errors.length > 0 && (
          <BarChart
            title="Mean error of predicted ratings"
            shown={fixed}
            bars={errors.map(({ strategy, mae }) => ({
              name: strategy === 'BIASES' ? 'Plain biases' : STRATEGIES[strategy as Strategy],
              value: mae,
              isYardstick: strategy === 'BIASES',
            }))}
          />
        )}
      </div>
    </>
  );
}

export function Training() {
  const place = usePlace();
  const split = Object.hasOwn(SPLITS, place.split ?? '') ? (place.split as Split) : 'RANDOM';
  const status = useRead('training', {}, { refetchInterval: 1000 });
  // It changes nothing, so each split's result is kept as a read's is, for the session.
  const evaluation = useRead('evaluate', { split }, { enabled: false, isCostly: true, gcTime: Infinity });
  return (
    <>
      <section className="panel">
        <header>
          <h2>Training</h2>
          <Act disabled={status.data?.training.state === 'RUNNING'} does={() => api.train({})}>
            Train now
          </Act>
        </header>
        <Loaded query={status}>{(data) => <Status {...data} />}</Loaded>
      </section>
      <section className="panel">
        <h2>Evaluation</h2>
        <p className="quiet">
          Hides some feedback, trains on the rest, and measures how well each method finds what was hidden. It changes
          nothing.
        </p>
        <div className="toolbar">
          <Choice label="Hide" value={split} choices={SPLITS} onChange={(chosen) => go({ split: chosen })} />
          <Submit isPending={evaluation.isFetching} onClick={() => void evaluation.refetch({ cancelRefetch: false })}>
            {evaluation.isFetching ? 'Evaluating…' : 'Evaluate'}
          </Submit>
        </div>
        <Failure error={evaluation.error} />
        {evaluation.data && <Charts {...evaluation.data} />}
      </section>
    </>
  );
}
