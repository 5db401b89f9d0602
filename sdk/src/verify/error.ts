export type ActionTokenCode =
  | "token_missing"
  | "token_invalid"
  | "token_expired"
  | "token_used"
  | "token_unconfirmed"
  | "wrong_audience"
  | "wrong_agent"
  | "action_mismatch"
  | "keys_unavailable";

/** The request must not be carried out. The message is safe to send back. */
export class ActionTokenError extends Error {
  override readonly name = "ActionTokenError";

  constructor(
    readonly code: ActionTokenCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
