export type { Delivery } from "./deliveries.ts";
export type { SubscribeOptions } from "./options.ts";
export { readAudit } from "./read.ts";
export { subscribe, UnreadableEventError } from "./subscribe.ts";
