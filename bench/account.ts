/** The benchmark's reviewer, in its throwaway database. */
export const account = { email: "reviewer@example.com", password: "only for the benchmark" };
