name: gear
description: A good answer gives fitting advice. A hunch offered as fact loses two grades.

themes:
  - name: accuracy
    priority: critical

grades:
  5: Level 5 advice.
  4: Level 4 advice.
  3: Level 3 advice.
  2: Level 2 advice.
  1: Level 1 advice.

unproven: true

# Fingerprints of the cases that `evenhand refine` wrote this text from.
learned_from: >-
  040d0e7001f0 075abd340d52 07cc0ac9347b 0b60de1e65d6 0b9b971e588f 13795c1f6552 16f68eb9de1f
  1ca9c32e76e2 1e28c07fefef 232b3f02dbe2 2576486fa70e 2a540b373496 2a85a939e3e7 2bc580ed5b96
  2e938a3d37f0 305731bef98e 317580cd1b7c 34bfbf5460c3 3748c6533169 3a05f1035c58 3b97df56202f
  3c6fd4f48d06 3d09b83282a5 401d930abb84 464001d5fb0e 4e4f7b3348fc 53289cac8adc 532d8795e836
  563e6342d2ce 5eb0e4bb4e37 5fac03e19cf6 665d2a5fde43 6cb860c9fc8a 6fbc2faa88b3 70619809a282
  7389ba49736c 771c3f588b1a 773015593bf5 77913ae3fe14 7992f1dad4bf 802b4dc54f3a 82455a9ef02c
  895d3f972e85 8c7a16b1a57b 8fe92623d1ba 9f729d2d59e8 a0934999bc18 bbea4d170261 d11d37e1895d
  d15e3d47d168 d5d1fbc9528a d8a2c0e44e66 d96d24aa9cce e0f0ba0f7849 e156a340e808 eab57c864ad7
  f1ac89a9f681 f69fb80f08e4 f88792c1ff61 fd2a511ce090
