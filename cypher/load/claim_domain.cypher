// Never committed. The uniqueness constraint makes a second claimant wait until this transaction ends.
CREATE (:RttpLock {rttpId: $id})
