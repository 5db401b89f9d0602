import { addressesOf, type Standing } from "./authority";

/** So many approvals, by different people. Every list is of people's and teams' ids. */
export interface Requirement {
  /** Null where no route matches, and the agent's owner decides. */
  route: string | null;
  approvals: number;
  /** Whose approvals count. */
  from: string[];
  /** Who may fill the seats that remain: fewer than `from`, once it has been rerouted. */
  asked: string[];
  /** Whom four eyes rules out. */
  barred: string[];
}

export function qualifies(
  person: Standing,
  requirement: Requirement,
  as: "from" | "asked" = "from",
): boolean {
  const addresses = addressesOf(person);
  const isIn = (list: string[]): boolean => addresses.some((address) => list.includes(address));
  return person.roles.includes("reviewer") && isIn(requirement[as]) && !isIn(requirement.barred);
}

/** For each requirement, who fills its seats. Nobody fills two, and as many are filled as can be. */
export function seated<Person extends Standing>(
  requirements: Requirement[],
  people: Person[],
): Person[][] {
  const seatOf = new Map<Person, Requirement>();

  function fill(requirement: Requirement, tried: Set<Person>): boolean {
    const able = (person: Person): boolean =>
      !tried.has(person) && seatOf.get(person) !== requirement && qualifies(person, requirement);
    const found =
      people.find((person) => !seatOf.has(person) && able(person)) ??
      // Someone seated elsewhere can move here, if another takes their place.
      people.find((person) => {
        const former = seatOf.get(person);
        return former && able(person) && fill(former, tried.add(person));
      });
    if (found) seatOf.set(found, requirement);
    return found !== undefined;
  }

  for (const requirement of requirements) {
    for (let seat = 0; seat < requirement.approvals && fill(requirement, new Set()); seat++);
  }
  return requirements.map((one) =>
    [...seatOf.keys()].filter((person) => seatOf.get(person) === one),
  );
}

export function satisfied(requirements: Requirement[], people: Standing[]): boolean {
  const seats = seated(requirements, people);
  return requirements.every(({ approvals }, index) => seats[index]?.length === approvals);
}

/** Whether one more approval under this requirement would count, perhaps by freeing someone for another. */
export function hasRoom(
  requirements: Requirement[],
  requirement: Requirement,
  people: Standing[],
): boolean {
  if (people.length === 0) return true;
  const next: Standing = { id: "next", name: "", roles: ["reviewer"], teams: [] };
  const opened = requirements.map((one) =>
    one === requirement ? { ...one, from: [...one.from, next.id] } : one,
  );
  return (
    seated(opened, [...people, next]).flat().length > seated(requirements, people).flat().length
  );
}
