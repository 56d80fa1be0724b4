openapi: 3.1.0
info:
  title: obake
  version: "1"
paths:
  /healthz:
    get:
      operationId: getHealth
      summary: Health
      responses:
        "200":
          description: Scenes are restored, and requests can be served.
