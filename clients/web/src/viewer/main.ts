const reply = await fetch("/v1/scenes");
document.body.textContent = await reply.text();

export {};
