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
language:
  - 'a != "with" || b == "with"'     # one extra needs another
  - 'a != "with" || b != "with"'     # two extras exclude each other
  - 'a != "carbon" || b != "with"'   # a carbon frame cannot take an extra
  - 'a != "rim" || b != "with"'      # rim brakes rule out an extra
  - 'a != "rim" || b == "slick"'     # rim brakes need slick tyres
