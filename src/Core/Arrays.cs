namespace IndexSim.Core;

/// <summary>Flat arrays that grow on demand and are then reused, so that a steady state allocates nothing.</summary>
public static class Arrays
{
    /// <summary>Makes an array at least this long, keeping its contents.</summary>
    public static void Reserve<T>(ref T[] array, int length)
    {
        if (array.Length < length)
        {
            Array.Resize(ref array, Math.Max(length, array.Length + (array.Length / 2)));
        }
    }
}
