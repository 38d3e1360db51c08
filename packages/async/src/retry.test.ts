import { expect, test } from "vitest";
import { retry } from "./retry.ts";

test.each([Error, TypeError])("retries after a %o have no count limit", async (ErrorType) => {
  let attemptCount = 0;
  const attempt = async () => {
    if (++attemptCount < 50) throw new ErrorType("invalid key");
    return attemptCount;
  };
  expect(await retry(attempt, { minTimeout: 0 })).toBe(50);
});
