conditions:
- child: depth
  conditions:
  - child: depth
    parent: restarts
    type: NEQ
    value: none
  - child: depth
    parent: phase
    type: LT
    value: high
  type: AND
- child: first
  conditions:
  - child: first
    parent: restarts
    type: IN
    values:
    - luby
    - y
  - child: first
    conditions:
    - child: first
      parent: phase
      type: GT
      value: low
    - child: first
      parent: pre
      type: EQ
      value: false
    type: AND
  type: OR
forbiddens:
- clauses:
  - name: restarts
    type: EQUALS
    value: 'on'
  - name: phase
    type: IN
    values: !!python/tuple
    - low
    - high
  type: AND
- left: a
  right: b
  type: RELATION_LT
- clauses:
  - name: first
    type: CLAUSE_GE
    value: 4
  - name: pre
    type: EQUALS
    value: false
  type: AND
- left: a
  right: depth
  type: RELATION_EQ
- left: depth
  right: first
  type: RELATION_GT
format_version: 0.4
hyperparameters:
- choices:
  - 1
  - 2
  - 10
  default_value: 10
  meta: null
  name: a
  type: categorical
  weights: null
- default_value: 2
  meta: null
  name: b
  sequence:
  - 2
  - 5
  - 6
  type: ordinal
- meta: null
  name: kind
  type: constant
  value: it's fixed
- default_value: mid
  meta: null
  name: phase
  sequence:
  - low
  - mid
  - high
  type: ordinal
- choices:
  - true
  - false
  default_value: true
  meta: null
  name: pre
  type: categorical
  weights:
  - 2
  - 1
- choices:
  - none
  - luby
  - y
  - 'on'
  default_value: luby
  meta: null
  name: restarts
  type: categorical
  weights: null
- default_value: 1
  log: false
  lower: 0
  meta: null
  mu: 1.0
  name: depth
  sigma: 1.0
  type: normal_int
  upper: 3
- default_value: 2
  log: true
  lower: 1
  meta: null
  name: first
  type: uniform_int
  upper: 4
name: solver
python_module_version: 1.2.0
