namespace IndexSim.Devices.Flash.Gc;

/// <summary>Chooses which erase block one drive collects. A block is known by its number.</summary>
public abstract class FlashGcPolicy
{
    /// <summary>Whether a sealed block is erased as soon as it has no live page, without being chosen.</summary>
    public virtual bool ErasesEmptyBlocksAtOnce => false;

    /// <summary>A block is full, and may be collected from now on.</summary>
    public virtual void Sealed(int block) { }

    /// <summary>The sealed block whose live pages are to be copied out. It is then erased.</summary>
    public abstract int Victim(EraseBlocks blocks);
}
