import { expect, test } from "vitest";
import { SeriesLimiter } from "./series-limiter.ts";

test("keeps the first label sets, and merges all later ones", () => {
  const limiter = new SeriesLimiter(2);
  const groups = ["a", "b", "c", "a", "d"].map((group) => limiter.limitLabels({ group }).group);
  expect(groups).toEqual(["a", "b", "(others)", "a", "(others)"]);
});
