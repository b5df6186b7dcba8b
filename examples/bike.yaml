# The options of a bicycle that is built to order.
name: bike
variables:
  - {name: frame, domain: [aluminium, carbon, steel]}
  - {name: brakes, domain: [rim, disc]}
  - {name: tyres, domain: [slick, gravel, studded]}
  - {name: motor, domain: [without, with]}
  - {name: battery, domain: [without, with]}
  - {name: rack, domain: [without, with]}
  - {name: lights, domain: [without, with]}
