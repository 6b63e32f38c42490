swagger: "2.0"
info: {title: Old, version: "1"}
host: api.example.com
tags: [{name: hidden, x-internal: true}]
securityDefinitions: {oauth: {type: oauth2, flow: accessCode, tokenUrl: /t}}
parameters:
  page: {name: page, in: query, type: array, items: {type: integer}}
paths:
  /pets:
    post:
      parameters:
        - $ref: "#/parameters/page"
        - {name: photo, in: formData, type: file, required: true}
      responses: {200: {schema: {$ref: "#/definitions/Pet"}, examples: {text/plain: x}, headers: {X: {type: string}}}}
    put:
      tags: [hidden]
      parameters: [{name: body, in: body, schema: {type: object}}]
definitions:
  Pet: {discriminator: kind, x-nullable: true}
