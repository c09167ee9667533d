import { useEffect, useState } from 'react';
import { ClientError, type Upload } from '../../../client/index.js';
import { api, useAction, useRead } from '../../api.js';
import { Submit } from '../../parts/act.js';
import { Failure, Loaded } from '../../parts/states.js';
import { mayDiscard, useUnsaved } from '../../unsaved.js';
import { changed, choiceOf, choosing, HOLDING, PUBLISHING } from './choices.js';
import { EntityColumns, type EntityMapping, type FeedbackMapping, RoleColumns } from './columns.js';
import { ALL_OPTIONS, Option, type Remedy } from './options.js';
import { Plan, Summary } from './outcome.js';
import { upload } from './upload.js';

type Mapping = EntityMapping | FeedbackMapping;

interface Doubt {
  readonly cause: string;
  readonly remedies: readonly Remedy[];
  readonly mapping?: Mapping;
}

const ALWAYS_SHOWN = ['as', 'itemClass'];
const USUAL_CLASS = 'schema:Product';

const doubtIn = (error: unknown) =>
  error instanceof ClientError && 'remedies' in error.extensions ? (error.extensions as unknown as Doubt) : undefined;
const keyOf = ({ option, value }: Remedy) => (option === 'kindWord' ? `${option} ${value}` : option);

function Reading({ held }: { held: Upload }) {
  const [file, setFile] = useState(held);
  // A control that a doubt has called for stays, so that the answer can be seen and changed.
  const [asked, setAsked] = useState<readonly Remedy[]>([]);
  const importing = useAction(() => api.importFile({ file }));
  const options = { isCostly: true, keeps: true, enabled: !importing.data };
  const preview = useRead('preview', { file }, options);
  const lines = useRead('firstLines', { file: { ...file, mapping: undefined } }, options).data?.firstLines ?? [];
  const doubt = doubtIn(preview.error ?? importing.error);
  // What looks like no feedback is most often the first catalogue.
  const isCatalogue = file === held && doubt?.remedies.some(({ option }) => option === 'itemClass');
  useEffect(() => {
    if (isCatalogue) setFile({ ...held, itemClass: USUAL_CLASS });
    else if (doubt)
      setAsked((before) => [...new Map([...before, ...doubt.remedies].map((one) => [keyOf(one), one])).values()]);
  }, [doubt]);
  const [isCorrected, setCorrected] = useState(false);
  useUnsaved(isCorrected && !importing.data);
  if (importing.data) return <Summary {...importing.data} />;

  const change = (changes: Partial<Upload>) => (importing.reset(), setCorrected(true), setFile(changed(file, changes)));
  const read = (preview.data?.preview.mapping as Mapping | null | undefined) ?? doubt?.mapping;
  const corrected = file.mapping as EntityMapping | undefined;
  // Corrections that were made while the rows were something else show as the server has taken them over.
  const entities =
    read?.as === 'feedback' || file.as === 'FEEDBACK'
      ? undefined
      : read && corrected?.as !== read.as
        ? read
        : corrected;
  const publicColumns = preview.data?.preview.publicColumns ?? [];
  const controls = (remedies: readonly Remedy[]) => (
    <div className="fields">
      {remedies.map((remedy) => (
        <Option key={keyOf(remedy)} remedy={remedy} file={file} header={lines.at(0) ?? []} change={change} />
      ))}
    </div>
  );
  const called = asked.filter(({ option }) => !ALWAYS_SHOWN.includes(option));
  const others = ALL_OPTIONS.filter(
    (option) => !ALWAYS_SHOWN.includes(option) && !called.some((one) => one.option === option),
  );
  // Until then it may still turn out to be a catalogue, whose controls are others.
  const isGuessed = file.as !== undefined || file.columns !== undefined || (!preview.isPending && !isCatalogue);
  const isReady = preview.isSuccess && !preview.isFetching && entities?.id !== null;
  return (
    <>
      {read?.layout && <p className="done">Recognised as {read.layout}.</p>}
      {controls(ALWAYS_SHOWN.map((option) => ({ option })))}
      <details>
        <summary>More options</summary>
        {controls(others.map((option) => ({ option })))}
      </details>
      {entities ? (
        <EntityColumns
          mapping={entities}
          lines={lines}
          isPublic={(name) => choiceOf(file, PUBLISHING, name) ?? publicColumns.includes(name)}
          onPublish={(name, isPublic) => change(choosing(file, PUBLISHING, name, isPublic))}
          onChange={(mapping) => change({ mapping })}
        />
      ) : (
        lines.length > 0 &&
        isGuessed && (
          <RoleColumns
            lines={lines}
            read={read?.as === 'feedback' ? read : undefined}
            chosen={file.columns ?? {}}
            onChange={(columns) => change({ columns })}
          />
        )
      )}
      {entities?.id === null && <p className="notice">Choose the column that is the id.</p>}
      {!doubtIn(preview.error) && (
        <div className="results" aria-busy={preview.isFetching}>
          <Loaded query={preview}>
            {(data) => (
              <Plan
                {...data}
                holdsBack={(name) => choiceOf(file, HOLDING, name)}
                onHold={(name, holds) => change(choosing(file, HOLDING, name, holds))}
              />
            )}
          </Loaded>
        </div>
      )}
      {doubt ? (
        !isCatalogue && (
          <p role="alert" className="error">
            {doubt.cause}
          </p>
        )
      ) : (
        <Failure error={importing.error} />
      )}
      {called.length > 0 && controls(called)}
      <div className="buttons">
        <Submit isPending={importing.isPending} disabled={!isReady} onClick={() => void importing.run()}>
          {importing.isPending ? 'Importing…' : 'Import'}
        </Submit>
      </div>
    </>
  );
}

export function Import() {
  const [share, setShare] = useState(0);
  const sending = useAction(async (file: File): Promise<Upload> => ({
    name: file.name,
    id: await upload(file, setShare),
  }));
  function choose(input: HTMLInputElement) {
    const file = input.files?.item(0);
    // Otherwise a browser says nothing when the same file is chosen again, after it was mended.
    input.value = '';
    if (file && mayDiscard()) void sending.run(file);
  }
  return (
    <section className="panel">
      <header>
        <h2>Import {sending.data?.name ?? 'a file'}</h2>
        <label className="button">
          {sending.data ? 'Choose another file' : 'Choose a file'}
          <input type="file" className="unseen" aria-label="File" onChange={({ target }) => choose(target)} />
        </label>
      </header>
      <p className="quiet">
        A table of items, users or feedback (CSV, TSV, xlsx, JSON, Parquet), RDF, a taxonomy or SWRL rules. Start with
        the catalogue, and then the orders. Nothing is stored until you press Import.
      </p>
      {sending.isPending && <progress aria-label="Upload" value={share} />}
      <Failure error={sending.error} />
      {sending.data && <Reading key={sending.data.id} held={sending.data} />}
    </section>
  );
}
