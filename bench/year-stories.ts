import type { Status } from "@/lib/gate/proposal";
import type { EventType } from "@/lib/gate/verdict";

/** One event. Each proposal fills in `{rule}` and `{read}`, and `content` names what it writes. */
type Step = [
  type: EventType,
  actor: "agent" | "person" | "system",
  data?: object,
  ...content: string[],
];

const asked: Step = ["proposal.created", "agent", {}, "request", "sentence", "claims"];
const ruled = { ruleId: "{rule}", ruleVersion: 1 };
const allowed: Step = [
  "proposal.created",
  "agent",
  { ...ruled, status: "executing" },
  "request",
  "sentence",
];
const approval = { decision: "approve", readSeconds: "{read}" };
const approved: Step = ["proposal.approved", "person", approval, "decision"];
const needless: Step = ["proposal.approved", "person", { ...approval, needless: true }, "decision"];
const changed = { fields: ["params.credits"], readSeconds: "{read}" };
const measured: Step = ["execution.measured", "agent", { cost: 0.04, score: 0.9 }];
const redeemed: Step = ["proposal.executing", "agent"];
const succeeded: Step = ["proposal.succeeded", "agent", {}, "outcome"];
const answered = (type: EventType, decision: string, ...reasons: string[]): Step => [
  type,
  "person",
  { decision, reasons, readSeconds: "{read}" },
  "decision",
  "feedback",
];

/** How many in 1,000 proposals go each way, how they end, and their events. */
export const stories: [share: number, status: Status, steps: Step[]][] = [
  [830, "succeeded", [allowed, succeeded]],
  [20, "succeeded", [allowed, succeeded, measured]],
  [15, "failed", [allowed, ["proposal.failed", "agent", {}, "outcome"]]],
  [1, "unknown", [allowed, ["proposal.unknown", "system"]]],
  [
    15,
    "denied",
    [
      [
        "proposal.created",
        "agent",
        { ...ruled, code: "denied_by_rule" },
        "request",
        "sentence",
        "feedback",
      ],
    ],
  ],
  [43, "succeeded", [asked, approved, redeemed, succeeded]],
  [20, "succeeded", [asked, approved, redeemed, succeeded, measured]],
  [5, "succeeded", [asked, needless, redeemed, succeeded]],
  [
    2,
    "revision_requested",
    [
      asked,
      [
        "proposal.revision_requested",
        "person",
        { decision: "edit", ...changed },
        "decision",
        "feedback",
      ],
    ],
  ],
  [
    8,
    "succeeded",
    [
      asked,
      ["proposal.narrowed", "person", { decision: "narrow", ...changed }, "decision", "offer"],
      redeemed,
      succeeded,
    ],
  ],
  [9, "rejected", [asked, answered("proposal.rejected", "reject", "against_policy")]],
  [6, "rejected", [asked, answered("proposal.rejected", "reject", "wrong_target")]],
  [
    4,
    "revision_requested",
    [asked, answered("proposal.revision_requested", "request_revision", "too_broad")],
  ],
  [10, "expired", [asked, ["proposal.expired", "system", { code: "review_expired" }, "feedback"]]],
  [2, "revoked", [asked, approved, answered("proposal.revoked", "revoke")]],
  [
    4,
    "stale",
    [asked, approved, ["proposal.stale", "agent", { code: "facts_changed" }, "feedback"]],
  ],
  [
    3,
    "succeeded",
    [
      asked,
      approved,
      ["redemption.refused", "agent", { code: "action_mismatch" }],
      redeemed,
      succeeded,
    ],
  ],
  [1, "succeeded", [asked, approved, redeemed, succeeded, ["revocation.too_late", "person"]]],
  [
    2,
    "succeeded",
    [
      asked,
      approved,
      redeemed,
      succeeded,
      ["incident.reported", "person", { severity: "major" }, "remark"],
    ],
  ],
];
