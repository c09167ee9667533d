import { type ReactNode, useState } from 'react';
import { useAction } from '../api.js';
import { Submit } from '../parts/act.js';
import { Form } from '../parts/form.js';
import { Failure } from '../parts/states.js';
import { parsed } from '../place.js';
import { mayDiscard, useUnsaved } from '../unsaved.js';

const textOf = (document: unknown) => JSON.stringify(document, undefined, 2);

/** A small document that the server checks, in a form or as text. `save` gives false where the user thought better of it. */
export function DocumentEditor<T extends object>({
  title,
  stored,
  save,
  onClose,
  form,
  beside,
}: {
  title: string;
  stored: T;
  save: (document: T) => Promise<unknown>;
  onClose: () => void;
  form: (draft: T, change: (changes: Partial<T>) => void) => ReactNode;
  beside?: (draft: T) => ReactNode;
}) {
  const [original] = useState(() => textOf(stored));
  const [draft, setDraft] = useState(stored);
  const [text, setText] = useState<string>();
  const isBroken = text !== undefined && !(parsed(text) instanceof Object);
  useUnsaved(isBroken || textOf(draft) !== original);
  const saving = useAction(async () => {
    if (isBroken) throw new Error('This is not a JSON object. Look for a missing comma, quote or brace.');
    if ((await save(draft)) !== false) onClose();
  });
  function type(typed: string) {
    setText(typed);
    const document = parsed(typed);
    if (document instanceof Object) setDraft(document as T);
  }
  return (
    <div className={beside ? 'beside' : undefined}>
      <Form className="panel" onSubmit={() => void saving.run()}>
        <header>
          <h2>{title}</h2>
          <button
            type="button"
            className="link"
            disabled={isBroken}
            onClick={() => setText(text === undefined ? textOf(draft) : undefined)}
          >
            {text === undefined ? 'Edit as text' : 'Edit in the form'}
          </button>
        </header>
        {text === undefined ? (
          form(draft, (changes) => setDraft({ ...draft, ...changes }))
        ) : (
          <textarea
            aria-label="Document"
            aria-invalid={isBroken}
            rows={18}
            spellCheck={false}
            value={text}
            onChange={({ target }) => type(target.value)}
          />
        )}
        <Failure error={saving.error} />
        <div className="buttons">
          <Submit isPending={saving.isPending}>Save</Submit>
          <button type="button" onClick={() => mayDiscard() && onClose()}>
            Cancel
          </button>
        </div>
      </Form>
      {beside?.(draft)}
    </div>
  );
}

/** The version of what has not been saved. */
export const NO_VERSION = 'none';

/** Saving under a name must not replace another thing of that name. */
export function checkNameIsFree(
  noun: string,
  name: string,
  earlier: string | undefined,
  taken: readonly string[],
): void {
  if (name !== earlier && taken.includes(name)) throw new Error(`There is a ${noun} called “${name}” already.`);
}
