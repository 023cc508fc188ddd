using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>How large each level should be, and which one L0 compacts into.</summary>
internal sealed class LevelTargets(LeveledSettings settings, double fanout, Scale scale)
{
    private readonly double[] _targets = new double[settings.Levels];

    public double BaseSize { get; } = scale.Shrink(settings.BaseLevelSize);

    public int BaseLevel { get; private set; } = 1;

    /// <summary>The deepest level that a shrunken tree no longer needs, or 0.</summary>
    public int LastUnneeded { get; private set; }

    public double this[int level] => _targets[level];

    public void Update(Run[] levels)
    {
        double size = settings.DynamicLevels ? FindBase(levels) : BaseSize;
        for (int level = BaseLevel; level < levels.Length; level++, size *= fanout)
        {
            _targets[level] = Math.Max(size, BaseSize);
        }
    }

    // Divides the largest level by the fanout until it is no larger than the base size. A level in use cannot be
    // skipped.
    private double FindBase(Run[] levels)
    {
        double size = 0;
        int firstUsed = levels.Length - 1;
        for (int level = levels.Length - 1; level > 0; level--)
        {
            size = Math.Max(size, levels[level].Bytes);
            firstUsed = levels[level].Count > 0 ? level : firstUsed;
        }

        LastUnneeded = 0;
        for (BaseLevel = levels.Length - 1; BaseLevel > firstUsed || (BaseLevel > 1 && size > BaseSize); )
        {
            BaseLevel--;
            size /= fanout;
            LastUnneeded = LastUnneeded == 0 && size <= BaseSize / fanout ? BaseLevel : LastUnneeded;
        }

        return Math.Clamp(size, BaseSize / fanout, BaseSize);
    }
}
