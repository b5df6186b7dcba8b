# A week's roster: which crew covers each shift.
name: roster
variables:
  - name: roster
    shape: [7, 3]
    domain: [amber, blue, coral, green, violet]
    axes:
      - {name: day, labels: [Mon, Tue, Wed, Thu, Fri, Sat, Sun]}
      - {name: shift, labels: [early, late, night]}
