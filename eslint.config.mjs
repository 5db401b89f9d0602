import js from "@eslint/js";
import { createNodeResolver, importX } from "eslint-plugin-import-x";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import ts from "typescript-eslint";

/** The rows of lib/, lowest first. A folder imports only from the rows below its own. */
const rows = [
  ["gate", "platform"],
  ["people", "agents", "action-types"],
  ["rules"],
  ["proposals"],
  ["packet", "history", "policy", "notifications", "drill", "connectors", "operations"],
  ["oversight", "insights"],
];
const outerFolders = ["app", "components", "server", "cli", "sdk", "examples"];
const tests = ["**/*.test.{ts,tsx}", "test/**", "e2e/**"];

const forbid = (files, message, group) => ({
  files,
  ignores: tests,
  rules: { "no-restricted-imports": ["error", { patterns: [{ group, message }] }] },
});

const layers = rows.flatMap((row, height) =>
  row.map((folder) => ({
    target: `lib/${folder}`,
    from: [
      ...outerFolders,
      ...rows
        .slice(height)
        .flat()
        .filter((other) => other !== folder)
        .map((other) => `lib/${other}`),
    ],
    message: "A row of lib/ imports only from the rows below it.",
  })),
);

export default defineConfig(
  globalIgnores(["**/dist", ".next", "lib/platform/generated", "next-env.d.ts", "test-results"]),
  js.configs.recommended,
  ts.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts", ".tsx", ".mjs"],
      "import-x/parsers": { "@typescript-eslint/parser": [".ts", ".tsx"] },
      "import-x/resolver-next": [
        createNodeResolver({
          extensions: [".ts", ".tsx", ".mjs", ".js"],
          extensionAlias: { ".js": [".ts", ".js"] },
          tsconfig: { configFile: `${import.meta.dirname}/tsconfig.json` },
        }),
      ],
    },
    rules: {
      "no-undef": "off",
      "import-x/no-cycle": ["error", { ignoreExternal: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/no-unused-vars": [
        "error",
        { ignoreRestSiblings: true, argsIgnorePattern: "^_" },
      ],
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ["**/*.{ts,tsx}"],
    ignores: tests,
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "import-x/no-restricted-paths": ["error", { zones: layers }],
    },
  },
  { files: ["{app,components}/**/*.{ts,tsx}"], extends: [reactHooks.configs.flat.recommended] },
  forbid(["lib/**"], "lib/ knows no Next.js and no React.", [
    "next",
    "next/*",
    "next-auth",
    "react",
  ]),
  forbid(["lib/gate/**"], "lib/gate is pure: no I/O, no clock, no Prisma.", [
    ...["next", "next/*", "next-auth", "react", "pg", "@prisma/*"],
    ...["node:*", "!node:crypto", "!node:path"],
  ]),
  forbid(["sdk/**"], "The SDK imports nothing from the server.", ["@/*", "../../*"]),
  forbid(["sdk/src/*/*/**"], "The SDK imports nothing from the server.", ["@/*", "../../../*"]),
  {
    files: ["lib/gate/**"],
    ignores: tests,
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "NewExpression[callee.name='Date'][arguments.length=0], MemberExpression[object.name='Date'][property.name='now']",
          message: "The gate takes the time from its snapshot.",
        },
      ],
    },
  },
  { files: [...tests, "*.mjs"], extends: [ts.configs.disableTypeChecked] },
  { files: tests, rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
);
