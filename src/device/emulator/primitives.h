#include "device/primitives.h"
