import { useId, useState } from 'react';
import type { DomainInput, PropertyRole, WeighedPropertyInput } from '../../client/index.js';
import { api, useRead } from '../api.js';
import { Remove } from '../parts/act.js';
import { Amount, Choice, Entries, Text } from '../parts/form.js';
import { Loaded } from '../parts/states.js';
import { Table } from '../parts/table.js';
import { checkNameIsFree, DocumentEditor, NO_VERSION } from './document-editor.js';
import { ROLES } from './import/columns.js';

function DomainForm({ domain, change }: { domain: DomainInput; change: (changes: Partial<DomainInput>) => void }) {
  const known = useId();
  const inUse = useRead('domainFields', {}).data?.domains.flatMap(({ features }) =>
    features.map(({ property }) => property),
  );
  const unpublished = useRead('unpublishedProperties', {}).data?.settings.unpublishedProperties ?? [];
  const closed = unpublished.filter((id) => [domain.features].flat().some((feature) => feature?.property === id));
  const properties = (key: 'features' | 'userAttributes', title: string, noun: string) => (
    <Entries<WeighedPropertyInput>
      title={title}
      noun={noun}
      entries={domain[key]}
      fresh={{ property: '' }}
      onChange={(all) => change({ [key]: all })}
    >
      {({ property, label, weight, role }, edit) => (
        <>
          <Text
            label="Property"
            list={known}
            required
            value={property}
            onChange={(text = '') => edit({ property: text })}
          />
          <Text label="Shown as" value={label} onChange={(text) => edit({ label: text })} />
          <Amount
            label="Weight"
            placeholder="1"
            min={0}
            value={weight}
            onChange={(amount) => edit({ weight: amount })}
          />
          <Choice<string>
            label="Used for"
            value={role ?? ''}
            choices={{ '': 'As usual', ...ROLES }}
            onChange={(chosen) => edit({ role: (chosen || undefined) as PropertyRole })}
          />
        </>
      )}
    </Entries>
  );
  const scale = (end: 'min' | 'max', amount?: number) => {
    const ends: { min?: number; max?: number } = { ...domain.ratingScale, [end]: amount };
    const { min, max } = ends;
    change({ ratingScale: (min ?? max) === undefined ? undefined : ({ min, max } as DomainInput['ratingScale']) });
  };
  return (
    <>
      <div className="fields">
        <Text label="Id" required autoFocus value={domain.id} onChange={(id = '') => change({ id })} />
        <Text label="Name" value={domain.label} onChange={(label) => change({ label })} />
        <Text
          label="Item classes"
          placeholder="Such as schema:Product"
          value={[domain.itemClasses].flat().join(' ')}
          onChange={(text) => change({ itemClasses: text?.split(' ') ?? [] })}
          onBlur={() => change({ itemClasses: [domain.itemClasses].flat().filter(Boolean) })}
        />
        <Amount label="Lowest rating" value={domain.ratingScale?.min} onChange={(amount) => scale('min', amount)} />
        <Amount label="Highest rating" value={domain.ratingScale?.max} onChange={(amount) => scale('max', amount)} />
      </div>
      {properties('features', 'Properties of its items', 'property')}
      {closed.length > 0 && (
        <p className="quiet">
          Only the admin can read {closed.join(', ')}, and a domain does not change that. To open a property, run{' '}
          <code>semrec publish NAME</code>.
        </p>
      )}
      {properties('userAttributes', 'Attributes of its users', 'user attribute')}
      <datalist id={known}>
        {[...new Set(inUse)].map((property) => (
          <option key={property} value={property} />
        ))}
      </datalist>
    </>
  );
}

/** A domain that only an item class makes is not declared, so there is nothing to rename. */
async function save(domain: DomainInput, earlier?: string) {
  const { domains } = await api.domainDocuments();
  checkNameIsFree(
    'domain',
    domain.id,
    earlier,
    domains.map(({ id }) => id),
  );
  const before = domains.find(({ id }) => id === earlier)?.document as DomainInput | undefined;
  const isDeclared = before && before.id !== [before.itemClasses].flat()[0] && [before.itemClasses].flat().length > 0;
  const fresh = { ...domain, version: NO_VERSION };
  if (!isDeclared || before.id === domain.id)
    return api.setDomain({ domain: before?.id === domain.id ? domain : fresh });
  return (
    confirm(`Rename ${before.id} to ${domain.id}? Requests that name the old id will fail.`) &&
    api.renameDomain({ from: before.id, version: domain.version, domain: fresh })
  );
}

export function Domains() {
  const [edited, setEdited] = useState<{ id?: string; document: DomainInput }>();
  const query = useRead('domainDocuments', {});
  if (edited)
    return (
      <DocumentEditor
        title={edited.id ? `Domain ${edited.id}` : 'A new domain'}
        stored={edited.document}
        save={(domain) => save(domain, edited.id)}
        onClose={() => setEdited(undefined)}
        form={(domain, change) => <DomainForm domain={domain} change={change} />}
      />
    );
  return (
    <section className="panel">
      <header>
        <h2>Domains</h2>
        <button onClick={() => setEdited({ document: { id: '', itemClasses: [] } })}>Add a domain</button>
      </header>
      <p className="quiet">Each kind of thing to recommend gets its own tab, filters and forms.</p>
      <Loaded query={query}>
        {({ domains }) => (
          <>
            {domains.map(
              ({ id, label, unknownNames }) =>
                unknownNames.length > 0 && (
                  <p key={id} role="alert" className="notice">
                    In {label}, nothing has {unknownNames.join(' or ')} yet. Is that spelled right?
                  </p>
                ),
            )}
            <Table
              name="Domains"
              header={['Domain', 'Items', '']}
              rows={domains.map(({ id, label, itemCount, document, version }) => [
                label,
                itemCount.toLocaleString('en'),
                <div className="buttons">
                  <button
                    aria-label={`Edit ${label}`}
                    onClick={() => setEdited({ id, document: document as DomainInput })}
                  >
                    Edit
                  </button>
                  <Remove
                    name={label}
                    question={`Remove the domain ${label}? Its facts and feedback stay.`}
                    does={() => api.removeDomain({ id, version })}
                  />
                </div>,
              ])}
            />
          </>
        )}
      </Loaded>
    </section>
  );
}
