import { Arg, Args, Ctx, Mutation, Resolver } from 'type-graphql';
import { ReasonArgs } from '../schema/list.args.js';
import { DateTimeScalar } from '../schema/scalars.js';
import { EntityInput, FeedbackInput, InterestInput, WriteResult } from '../schema/write.input.js';
import { given } from '../src/common/given.js';
import type { Command } from '../src/knowledge/definitions/command.js';
import type { Context } from '../src/serve/access/request-context.js';
import { IdArg, VersionArg } from './arguments.js';

const Write = (description: string) => Mutation(() => WriteResult, { description });
const UserArg = () => IdArg('user', 'Whose it is.');
const TurtleArg = () =>
  Arg('turtle', () => String, { description: 'Triples in Turtle. Known prefixes need no declaration.' });

/** For the writes that a user's own token can send. */
const executeFor = ({ engine, caller }: Context, command: Command) =>
  engine.execute({ ...command, author: caller.role === 'user' ? caller.user : undefined });

@Resolver()
export class WriteResolver {
  @Write('Stores events, and creates unknown users. Writing an event again replaces it.')
  recordFeedback(
    @Ctx() context: Context,
    @Arg('feedback', () => [FeedbackInput], { description: 'The events.' }) feedback: FeedbackInput[],
  ) {
    return executeFor(context, {
      type: 'recordFeedback',
      feedback: given(feedback).map((event) => ({ ...event, at: event.at?.getTime() })),
    });
  }

  @Write("Removes all of a user's feedback on one item. Importing an older file does not bring it back.")
  removeFeedback(@Ctx() context: Context, @UserArg() user: string, @IdArg('item', 'What it is on.') item: string) {
    return executeFor(context, { type: 'removeFeedback', user, item });
  }

  @Write('Removes one event, and leaves the others on its item. Importing an older file does not bring it back.')
  removeEvent(@Ctx() context: Context, @UserArg() user: string, @IdArg('id', 'Its `Feedback.id`.') id: string) {
    return executeFor(context, { type: 'removeEvent', user, id });
  }

  @Write("Sets the given topics, each in its context, and leaves the user's others alone.")
  setInterests(
    @Ctx() context: Context,
    @UserArg() user: string,
    @Arg('interests', () => [InterestInput], { description: 'The topics and their weights.' })
    interests: InterestInput[],
  ) {
    return executeFor(context, { type: 'setInterests', user, interests: given(interests) });
  }

  @Write('Removes one interest, whatever source stated it.')
  removeInterest(
    @Ctx() request: Context,
    @UserArg() user: string,
    @IdArg('topic', 'What it is in.') topic: string,
    @Arg('context', () => String, { nullable: true, description: 'Leave it out for the interest that has no context.' })
    context?: string,
  ) {
    return executeFor(request, { type: 'removeInterest', user, topic, context: given(context) });
  }

  @Write('Creates items or replaces the named properties of existing ones. Stock levels and prices alone create none.')
  upsertItems(
    @Ctx() { engine }: Context,
    @Arg('items', () => [EntityInput], { description: 'The items.' }) items: EntityInput[],
  ) {
    return engine.execute({ type: 'upsertItems', items: given(items) });
  }

  @Write('Creates users or replaces the named properties of existing ones.')
  upsertUsers(
    @Ctx() context: Context,
    @Arg('users', () => [EntityInput], { description: 'The users.' }) users: EntityInput[],
  ) {
    return executeFor(context, { type: 'upsertUsers', users: given(users) });
  }

  @Write('Takes an item out of the catalogue until it is upserted again. Its facts go too, unless it has feedback.')
  deleteItem(@Ctx() { engine }: Context, @IdArg('id', 'The item.') id: string) {
    return engine.execute({ type: 'deleteItem', id });
  }

  @Write("Erases a user's feedback, interests, facts and orders. Importing an older file does not bring them back.")
  deleteUser(@Ctx() { engine }: Context, @IdArg('id', 'The user.') id: string) {
    return engine.execute({ type: 'deleteUser', id });
  }

  @Write('Adds or replaces a named set of SWRL rules, or with empty text removes it. The result counts conclusions.')
  setRules(
    @Ctx() { engine }: Context,
    @Arg('name', () => String, { description: 'Of the set.' }) name: string,
    @Arg('swrl', () => String, { description: '`Person(?u) ^ hasProfile(?u, family) -> minSeats(?u, 4)`' })
    swrl: string,
    @VersionArg() version?: string,
  ) {
    return engine.execute({ type: 'setRules', name, swrl, version: given(version) });
  }

  @Write('“Not because of this”: from now on no path of this user passes through it.')
  rejectReason(@Ctx() context: Context, @Args(() => ReasonArgs) args: ReasonArgs) {
    return executeFor(context, { type: 'rejectReason', ...given(args) });
  }

  @Write('Takes a rejection back.')
  restoreReason(@Ctx() context: Context, @Args(() => ReasonArgs) args: ReasonArgs) {
    return executeFor(context, { type: 'restoreReason', ...given(args) });
  }

  @Write('Moves a visitor’s feedback, interests and attributes to an account, whose own statements win.')
  async mergeUsers(
    @Ctx() context: Context,
    @IdArg('from', 'The visitor, who is then no more.') from: string,
    @IdArg('into', 'The account.') into: string,
    @Arg('visitorToken', () => String, {
      nullable: true,
      description: 'That of `from`. A user needs it, and the admin does not.',
    })
    token?: string,
  ) {
    if (typeof token === 'string') await context.visitors?.verify(from, token);
    return executeFor(context, { type: 'mergeUsers', from, into });
  }

  @Write('Keeps an item out of every list. It keeps its facts, and its feedback still counts in scores.')
  hideItem(
    @Ctx() { engine }: Context,
    @IdArg('id', 'The item.') id: string,
    @Arg('at', () => DateTimeScalar, { nullable: true, description: 'When it expires. By default, at once.' })
    at?: Date,
  ) {
    return engine.execute({ type: 'hideItem', id, at: at?.getTime() });
  }

  @Write('Takes a hiding or an expiry back.')
  showItem(@Ctx() { engine }: Context, @IdArg('id', 'The item.') id: string) {
    return engine.execute({ type: 'showItem', id });
  }

  @Write('Adds facts.')
  addFacts(@Ctx() { engine }: Context, @TurtleArg() turtle: string) {
    return engine.execute({ type: 'addFacts', turtle });
  }

  @Write('Removes facts from every source that states them.')
  removeFacts(@Ctx() { engine }: Context, @TurtleArg() turtle: string) {
    return engine.execute({ type: 'removeFacts', turtle });
  }
}
