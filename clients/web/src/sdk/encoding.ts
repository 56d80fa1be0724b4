// The only file that knows how messages look on the wire.

import type { ClientMessage, ServerMessage } from "./messages";

/** Throws if `data` is not a message. One of an unknown type is passed on, to be ignored. */
export function decode(data: unknown): ServerMessage {
  if (typeof data !== "string") {
    throw new TypeError("the message is not text");
  }

  const message = JSON.parse(data);
  if (message.type === "frame") {
    message.entities = new Map(Object.entries(message.entities));
    message.events ??= [];
  }
  return message;
}

export function encode(message: ClientMessage): string {
  return JSON.stringify(message);
}
