import fc from "fast-check";
import { expect, test } from "vitest";
import { satisfied } from "./seats";

const teams = fc.subarray(["a", "b", "c"]);

/** Tries every way of giving each seat a person of its own. */
function canSeat([seat, ...rest], people) {
  const fits = ({ teams }) =>
    teams.some((team) => seat.from.includes(team)) &&
    !teams.some((team) => seat.barred.includes(team));
  return (
    !seat ||
    people.some(
      (person) =>
        fits(person) &&
        canSeat(
          rest,
          people.filter((other) => other !== person),
        ),
    )
  );
}

test("requirements are satisfied exactly when different people can fill every seat", () => {
  const requirement = fc.record({
    approvals: fc.integer({ min: 1, max: 2 }),
    from: fc.subarray(["a", "b", "c"], { minLength: 1 }),
    barred: fc.constantFrom([], [], [], ["c"]),
  });
  const seen = new Set();
  fc.assert(
    fc.property(
      fc.array(requirement, { minLength: 1, maxLength: 3 }),
      fc.array(teams, { maxLength: 6, size: "max" }),
      (requirements, memberships) => {
        const people = memberships.map((teams, n) => ({ id: `p${n}`, roles: ["reviewer"], teams }));
        const expected = canSeat(
          requirements.flatMap((one) => Array(one.approvals).fill(one)),
          people,
        );
        expect(satisfied(requirements, people)).toBe(expected);
        seen.add(expected);
      },
    ),
    { seed: 6, numRuns: 5000 },
  );
  expect(seen.size).toBe(2);
});
