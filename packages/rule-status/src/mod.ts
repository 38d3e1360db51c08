export {
  buildCondition,
  buildReadyCondition,
  type Condition,
  formatList,
  formatTimestamp,
  type StatusInput,
} from "./conditions.ts";
export { type AppliedRoutes, RoutesWatch } from "./routes-watch.ts";
