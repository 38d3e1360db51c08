export { AuthorTracker, createEditAnnouncer } from "./authors.ts";
export { reconstructPolicyAt } from "./reconstruct-policy.ts";
export { getStateCodec, type StateCodec } from "./state-codecs.ts";
