export interface Member {
  readonly name: string;
  /** Orders members, and is unique. */
  readonly rank: string;
  readonly weight: number;
}

/**
 * Sorts members by rank, and includes the longest prefix whose total weight is within a limit. The result does not depend
 * on insertion order, and adding a member never includes another one that was excluded.
 */
export class OldestFirstLimit {
  readonly #limit: number;
  readonly #members: Member[] = [];
  #includedCount = 0;
  #includedWeight = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get size(): number {
    return this.#members.length;
  }

  isExcluded(rank: string): boolean {
    const index = this.#findIndex(rank);
    return index >= this.#includedCount && this.#members[index]?.rank === rank;
  }

  /** Adds `member`. Returns the names whose inclusion may have changed. */
  add(member: Member): string[] {
    const index = this.#findIndex(member.rank);
    this.#members.splice(index, 0, member);
    if (index < this.#includedCount) this.#adjustTotals(member, 1);
    return this.#rebalance();
  }

  /** Deletes the member with `rank`. Returns the names whose inclusion may have changed. */
  delete(rank: string): string[] {
    const index = this.#findIndex(rank);
    const member = this.#members[index];
    if (member?.rank !== rank) return [];
    this.#members.splice(index, 1);
    if (index < this.#includedCount) this.#adjustTotals(member, -1);
    return this.#rebalance();
  }

  #rebalance(): string[] {
    const changedNames: string[] = [];
    for (;;) {
      const isOverLimit = this.#includedWeight > this.#limit;
      const member = this.#members[isOverLimit ? this.#includedCount - 1 : this.#includedCount];
      if (!member || (!isOverLimit && this.#includedWeight + member.weight > this.#limit)) return changedNames;
      this.#adjustTotals(member, isOverLimit ? -1 : 1);
      changedNames.push(member.name);
    }
  }

  #adjustTotals({ weight }: Member, sign: 1 | -1): void {
    this.#includedCount += sign;
    this.#includedWeight += sign * weight;
  }

  #findIndex(rank: string): number {
    let low = 0;
    for (let high = this.#members.length; low < high;) {
      const middle = (low + high) >>> 1;
      if ((this.#members[middle] as Member).rank < rank) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
