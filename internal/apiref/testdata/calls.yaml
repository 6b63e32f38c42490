openapi: 3.1.0
info: {title: Calls, version: 1.10}
servers:
  - url: http://127.0.0.1:{port}/v1/
    variables: {port: {default: "1"}}
security: [{key: [], token: [read]}]
paths:
  /items/{id}/{tags}:
    parameters:
      - {name: id, in: path, example: "a b/c's"}
      - {name: tags, in: path, schema: {type: array, example: [x, y]}}
    get:
      operationId: styles
      parameters:
        - {name: list, in: query, required: true, example: [1, 2]}
        - {name: csv, in: query, required: true, explode: false, example: [a, b]}
        - {name: filter, in: query, required: true, style: deepObject, example: {size: "é&"}}
        - {name: optional, in: query, schema: {enum: [a, b]}}
        - {name: X-Note, in: header, required: true, example: "$HOME `x` \"!\""}
        - {name: session, in: cookie, required: true, schema: {type: string, pattern: "^s[0-9]{2}$"}}
      responses: &ok
        200:
          description: OK
          headers: {X-Left: {schema: {type: integer}}}
          links: {next: {operationRef: "#/paths/~1json/post", parameters: {id: 1}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}
  /marks/{label}/{matrix}/{object}:
    get:
      operationId: marks
      security: []
      parameters:
        - {name: label, in: path, style: label, example: a}
        - {name: matrix, in: path, style: matrix, explode: true, example: [12345678901234567890, 2]}
        - {name: object, in: path, explode: true, example: {k: v, n: 1}}
        - {name: deep, in: query, required: true, style: deepObject, example: {a: {b: c}}}
        - {name: X-Empty, in: header, required: true, example: ""}
      responses: {200: {description: OK}}
  /json:
    post:
      operationId: json
      security: [{basic: [], token: []}]
      requestBody:
        content:
          application/json:
            examples: {one: {description: One., value: {text: "it's\n\"$x\" \\", on: true, none: null, list: [1.5, {}]}}}
      callbacks: {done: {"{$url}": {post: {responses: *ok}}}}
      responses: *ok
  /form:
    put:
      operationId: form
      requestBody:
        content:
          application/x-www-form-urlencoded:
            example: {"a b": "@c&d=e", list: [1, 2]}
      responses: *ok
  /upload:
    post:
      operationId: upload
      requestBody:
        content:
          multipart/form-data:
            schema: {properties: {note: {example: "@x;type=y"}, file: {type: string, format: binary}}}
      responses: *ok
    put:
      operationId: typed
      requestBody:
        content:
          multipart/form-data:
            schema: {properties: {meta: {example: {a: 'b;"c'}}}}
            encoding: {meta: {contentType: application/json}}
      responses: *ok
  /bytes:
    put:
      operationId: bytes
      requestBody: {content: {image/png: {schema: {type: string, format: binary}}}}
      responses: *ok
    patch:
      operationId: text
      requestBody: {content: {text/plain: {example: "@é\nb"}}}
      responses: *ok
    head: {operationId: head, security: [], responses: *ok}
components:
  securitySchemes:
    key: {type: apiKey, in: query, name: key}
    token: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {read: Read}}}}
    basic: {type: http, scheme: basic}
  schemas:
    Pet:
      oneOf: [{$ref: "#/components/schemas/Cat"}, {type: string, maxLength: 2}]
      discriminator: {propertyName: kind, mapping: {cat: Cat}}
    Cat:
      example: {kind: cat, secret: 1}
      allOf:
        - $ref: "#/components/schemas/Pet"
        - required: [kind, secret]
          properties: {kind: {type: string}, secret: {x-internal: true}, kittens: {items: {$ref: "#/components/schemas/Cat"}}}
