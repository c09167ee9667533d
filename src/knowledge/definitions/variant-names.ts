/** The variants that every scenario has: for the users who are left over, for those held out, and for no user at all. */
export const DEFAULT_VARIANT = 'default';
export const HOLDOUT = 'holdout';
export const ANONYMOUS = 'anonymous';
