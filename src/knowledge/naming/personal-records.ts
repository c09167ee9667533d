// What `deleteUser` erases is decided by structure. These English names only add what structure leaves open, such as
// whose an order is that names two users.

/** What a person has for themselves, unlike a town or an employer. */
export const BELONGING =
  /(^| )(address|account|profile|contact point|order|cart|basket|(play|wish|watch)?list|folder|device|card|ship to|bill to)s?$/;

/** The classes of what a shop or a site keeps about one person, and of its parts. */
export const PERSONAL_RECORD =
  /(^| )(order|order (item|line)|line item|purchase|transaction|invoice|receipt|payment|delivery|shipment|reservation|booking|ticket|subscription|membership|account|cart|basket|(play|wish|watch)list|review|rating|comment|post(ing)?|message|action|address|contact point)$/;

/** The classes of what is nobody's own, even where it has no name or only one person is linked to it. */
export const INSTITUTION =
  /(^| )(organi[sz]ation|corporation|company|business|store|shop|brand|person|place|city|country)$/;

// By these a record points to the person whose it is.
export const CUSTOMER = /(^| )(customer|buyer|purchaser|under name|(ordered|placed|bought) by)( id)?$/;
export const AUTHOR = /(author|creator|reviewer|maker)$/;
export const HOLDER = /(^| )(user|owner|member|holder|agent|sender|recipient)( id)?$/;
