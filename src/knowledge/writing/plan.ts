import { SemrecError } from '../../common/errors.js';
import type { Command } from '../definitions/command.js';
import { noteArrivals, noteImport } from './arrivals.js';
import { checkDomainsInUse, removeDomain, setDomain } from './domains.js';
import type { Draft } from './draft.js';
import { hideItem, upsert } from './entities.js';
import { deleteItem, deleteUser } from './erasure.js';
import { countLists, removeScenario, setScenario } from './experiments.js';
import { addFacts, removeFacts } from './facts.js';
import { recordFeedback, removeEvent, removeFeedback } from './feedback.js';
import { removeInterest, setInterests } from './interests.js';
import { joinUsers } from './joins.js';
import { acceptMatch, rejectMatch, storeMatch } from './matches.js';
import { mergeUsers } from './merging.js';
import { checkQuota } from './quota.js';
import { judgeReason } from './reasons.js';
import { updateSettings } from './settings.js';
import { checkVersion } from './versions.js';
import { noteVisit, reviewVisitors } from './visitors.js';
import { dropDocuments, forgetProfile, keepLinks, storeDocument, storeFinding } from './web.js';

/** Works out what a command adds and removes, or throws if any part of it is bad. */
export function plan(draft: Draft, command: Command, now: number): void {
  planCommand(draft, command, now);
  if ('version' in command && command.version !== undefined) checkVersion(draft, command);
  checkDomainsInUse(draft);
  if (command.author === undefined || command.type === 'deleteUser') return;
  checkQuota(draft, command.author);
  noteVisit(draft, command.author, now);
}

function planCommand(draft: Draft, command: Command, now: number): void {
  switch (command.type) {
    case 'recordFeedback':
      return recordFeedback(draft, command.feedback, now, command.author !== undefined);
    case 'removeFeedback':
      return removeFeedback(draft, command.user, command.item, now);
    case 'removeEvent':
      return removeEvent(draft, command.user, command.id, now, command.author !== undefined);
    case 'dropEvents':
      return draft.removeEvents(command.events.flatMap((quad) => draft.tables.events.find(quad) ?? []));
    case 'reviewVisitors':
      return reviewVisitors(draft, command, now);
    case 'setInterests':
      return setInterests(draft, command.user, command.interests);
    case 'removeInterest':
      return removeInterest(draft, command.user, command.topic, command.context);
    case 'upsertItems':
      return upsert(draft, 'item', command.items, now);
    case 'upsertUsers':
      return upsert(draft, 'user', command.users, now);
    case 'noteArrivals':
      return noteArrivals(draft, command.items, now);
    case 'noteImport':
      return noteImport(draft, command.sources, now);
    case 'deleteItem':
      return deleteItem(draft, command.id);
    case 'deleteUser':
      forgetProfile(draft, command.id);
      return deleteUser(draft, command.id, now);
    case 'mergeUsers':
      return mergeUsers(draft, command.from, command.into, now);
    case 'joinUsers':
      return joinUsers(draft, command.joins, now);
    case 'hideItem':
      return hideItem(draft, command.id, command.at ?? 0);
    case 'showItem':
      return hideItem(draft, command.id, undefined);
    case 'setScenario':
      return setScenario(draft, command.scenario, now);
    case 'removeScenario':
      return removeScenario(draft, command.name);
    case 'countLists':
      return countLists(draft, command, now);
    case 'addFacts':
      return addFacts(draft, command.turtle, now);
    case 'removeFacts':
      return removeFacts(draft, command.turtle);
    case 'rejectReason':
    case 'restoreReason':
      return judgeReason(draft, command);
    case 'setDomain':
      return setDomain(draft, command.domain);
    case 'removeDomain':
      return removeDomain(draft, command.id);
    case 'setRules':
      return draft.set('rules', command.name, command.swrl.trim() === '' ? undefined : command.swrl);
    case 'updateSettings':
      return updateSettings(draft, command.settings);
    case 'storeDocument':
      return storeDocument(draft, command.document, command.facts);
    case 'dropDocuments':
      return dropDocuments(draft, command.ids);
    case 'storeMatches':
      return command.matches.forEach(([item, match]) => storeMatch(draft, item, match));
    case 'acceptMatch':
      return acceptMatch(draft, command.item, command.iri);
    case 'rejectMatch':
      return rejectMatch(draft, command.item, command.iri);
    case 'keepLinks':
      return keepLinks(draft, command.links);
    case 'storeFinding':
      return storeFinding(draft, command.finding, command.subject, command.facts);
    default:
      // Only a cluster's log can bring one. To pass over it would leave this node with other data than the rest.
      throw new SemrecError('STORE_UNWRITABLE', 'This is a write of a newer semrec. Upgrade this node.');
  }
}
