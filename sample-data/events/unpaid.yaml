# An order and its payment. With --timeouts, the orders that had none within 15 minutes are listed too.
time_column: time
key: order
within: 15m
steps:
  - {name: placed, where: event = 'placed'}
  - {name: paid, where: event = 'paid'}
