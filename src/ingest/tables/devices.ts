import type { FeedbackMapping } from '../../knowledge/definitions/mapping.js';
import { positionOf, type Table } from '../readers/table.js';
import { isAbsent } from './cells.js';
import { presentIn } from './feedback-columns.js';

/** By a tracker's anonymous id: the user who signed in under it. Where several did, nothing says whose its events are. */
export async function usersByDevice(table: Table, { columns, absent }: FeedbackMapping): Promise<Map<string, string>> {
  const { header } = table;
  const devices = presentIn(header, columns.device);
  const accounts = presentIn(header, columns.user).filter((name) => !devices.includes(name));
  const [devicePosition, userPosition] = [devices, accounts].map((names) => positionOf(header, names.at(0)));
  const users = new Map<string, string>();
  const ruledOut = new Set<string>();
  const isGiven = (cell = '') => !isAbsent(cell) && !absent?.includes(cell);
  for await (const rows of devicePosition >= 0 && userPosition >= 0 ? table.batches() : []) {
    for (const { cells, fault } of rows) {
      const [device, user] = [cells[devicePosition], cells[userPosition]];
      if (fault || !isGiven(user)) continue;
      ruledOut.add(user);
      if (!isGiven(device)) continue;
      if ((users.get(device) ?? user) !== user) ruledOut.add(device);
      users.set(device, user);
    }
  }
  for (const id of ruledOut) users.delete(id);
  return users;
}
