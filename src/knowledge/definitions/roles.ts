export const PROPERTY_ROLES = ['FEATURE', 'FILTER', 'DISPLAY', 'PRIVATE', 'BROADER', 'NARROWER'] as const;
export type PropertyRole = (typeof PROPERTY_ROLES)[number];

/** What may be done with a property where a person has it. Each allows more than the one before. */
export const ATTRIBUTE_USES = ['IGNORED', 'COUNTED', 'NAMED'] as const;
export type AttributeUse = (typeof ATTRIBUTE_USES)[number];
