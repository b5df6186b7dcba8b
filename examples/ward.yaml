# A small ward's fortnight. It states no language, so Elicit looks for every kind of rule that it knows.
name: ward
variables:
  - name: roster
    axes:
      - {name: nurse, labels: [Ana, Björn, Chloé, Dev, Elif, Femi, Gita, Hana]}
      - name: day
        labels: [2027-02-01, 2027-02-02, 2027-02-03, 2027-02-04, 2027-02-05, 2027-02-06, 2027-02-07,
                 2027-02-08, 2027-02-09, 2027-02-10, 2027-02-11, 2027-02-12, 2027-02-13, 2027-02-14]
    domain: [off, early, late, night]
    blank: off
    weights: {minutes: {early: 480, late: 480, night: 600}}
