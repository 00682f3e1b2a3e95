/** A failure as plain data, which crosses from the worker whole. */
export interface Failure {
  code: string;
  message: string;
  line?: number | null;
  column?: number | null;
}

export class JoinLensError extends Error {
  override name = "JoinLensError";
  readonly code: string;
  readonly line?: number;
  readonly column?: number;

  constructor({ code, message, line, column }: Failure) {
    super(message);
    this.code = code;
    this.line = line ?? undefined;
    this.column = column ?? undefined;
  }
}

export const CRASHED: Failure = {
  code: "ENGINE_CRASHED",
  message: "The engine stopped unexpectedly, perhaps for lack of memory. Its tables must be loaded again.",
};

/** Whether something that was thrown is one of the engine's own refusals, and no crash. */
export function isFailure(thrown: unknown): thrown is Failure {
  return typeof thrown === "object" && thrown !== null && "code" in thrown && !(thrown instanceof Error);
}

export function invalid(message: string): JoinLensError {
  return new JoinLensError({ code: "INVALID_ARGUMENT", message });
}

/** The words of whatever was thrown. */
export function messageOf(thrown: unknown): string {
  return isFailure(thrown) || thrown instanceof Error ? thrown.message : String(thrown);
}
